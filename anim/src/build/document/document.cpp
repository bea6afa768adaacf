#include "build/document/document.h"

#include <algorithm>

namespace sinew {

std::string Document::role(std::string_view name) const {
    const auto found = std::ranges::find(roles, name, &RoleSpec::name);
    return found == roles.end() ? std::string() : found->clip;
}

void Document::set_role(std::string_view name, std::string_view clip) {
    const auto found = std::ranges::find(roles, name, &RoleSpec::name);
    RoleSpec& entry = found == roles.end() ? roles.emplace_back() : *found;
    entry = {std::string(name), std::string(clip)};
}

const ClipSpec* Document::find_clip(std::string_view name) const noexcept {
    const auto found = std::ranges::find(clips, name, &ClipSpec::name);
    return found == clips.end() ? nullptr : &*found;
}

ClipSpec& Document::edit_clip(std::string_view name) {
    const auto found = std::ranges::find(clips, name, &ClipSpec::name);
    if (found != clips.end()) return *found;
    clips.emplace_back().name = name;
    return clips.back();
}

}  // namespace sinew
