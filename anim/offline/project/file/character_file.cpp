#include "sinew/character_file.h"

#include <algorithm>

namespace sinew {

std::string CharacterFile::role(std::string_view name) const {
    const auto found = std::ranges::find(roles, name, &RoleSpec::name);
    return found == roles.end() ? std::string() : found->clip;
}

void CharacterFile::set_role(std::string_view name, std::string_view clip) {
    const auto found = std::ranges::find(roles, name, &RoleSpec::name);
    RoleSpec& entry = found == roles.end() ? roles.emplace_back() : *found;
    entry = {std::string(name), std::string(clip)};
}

const ClipSpec* CharacterFile::find_clip(std::string_view name) const noexcept {
    const auto found = std::ranges::find(clips, name, &ClipSpec::name);
    return found == clips.end() ? nullptr : &*found;
}

ClipSpec& CharacterFile::edit_clip(std::string_view name) {
    const auto found = std::ranges::find(clips, name, &ClipSpec::name);
    if (found != clips.end()) return *found;
    clips.emplace_back().name = name;
    return clips.back();
}

}  // namespace sinew
