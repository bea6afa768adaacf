#include "sources/clip_names.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "import/text.h"

namespace sinew {
namespace {

std::string_view without_prefix(std::string_view name) {
    return name.substr(name.rfind('|') + 1);
}

/// The first clip of the last file that has one which fits, unless a later clip of that file has the very name.
template <class Fits>
int last_files_match(const std::vector<ImportedClip>& clips, std::string_view name, const Fits& fits) {
    int found = -1;
    for (int index = 0; index < static_cast<int>(clips.size()); ++index) {
        const ImportedClip& clip = clips[index];
        if (fits(clip) && (found < 0 || clip.file != clips[found].file || clip.name == name)) found = index;
    }
    return found;
}

}  // namespace

bool is_generic_clip_name(std::string_view name) {
    constexpr std::array generic{"mixamocom",  "take",        "animation",    "anim",          "motion",
                                 "unrealtake", "defaulttake", "default",      "scene",         "layer",
                                 "action",     "baselayer",   "combinedanim", "armatureaction"};
    std::string bare = lower_case(without_prefix(name));
    std::erase_if(bare, [](char c) { return (c >= '0' && c <= '9') || c == ' ' || c == '_' || c == '.'; });
    // Blender appends the layer to a name that may be a real one: Armature|Walk|BaseLayer.
    if (name.find('|') != std::string_view::npos && bare.ends_with("layer")) {
        return is_generic_clip_name(name.substr(0, name.rfind('|')));
    }
    if (bare.empty()) return name.empty();
    return std::find(generic.begin(), generic.end(), bare) != generic.end();
}

void make_names_unique(std::vector<ImportedClip>& clips) {
    std::unordered_set<std::string> taken;
    for (ImportedClip& clip : clips) {
        if (!taken.insert(clip.name).second) clip.name.clear();
    }
    std::map<std::string, int> last_numbers;
    for (ImportedClip& clip : clips) {
        if (!clip.name.empty()) continue;
        const std::string stem = to_text(clip.file.stem().string());
        int& number = last_numbers.try_emplace(stem, 1).first->second;
        clip.name = stem;
        while (!taken.insert(clip.name).second) clip.name = stem + "_" + std::to_string(++number);
    }
}

int find_clip(const Sources& sources, std::string_view name) {
    const std::vector<ImportedClip>& clips = sources.clips;
    if (name.empty()) return last_files_match(clips, name, [](const ImportedClip&) { return true; });
    const int exact = last_files_match(
        clips, name, [name](const ImportedClip& clip) { return clip.name == name || clip.name_in_file == name; });
    if (exact >= 0) return exact;
    return last_files_match(clips, name, [bare = without_prefix(name)](const ImportedClip& clip) {
        return !bare.empty() && (without_prefix(clip.name) == bare || without_prefix(clip.name_in_file) == bare);
    });
}

}  // namespace sinew
