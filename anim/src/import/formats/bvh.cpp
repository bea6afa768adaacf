#include <algorithm>
#include <cctype>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"
#include "import/text.h"

namespace sinew {
namespace {

/// Stands in for a space in a BVH joint's name, where Assimp would take the name to end.
constexpr char joined_space = '\x1f';

/// Assimp knows one spelling of each keyword, and needs a space after a colon.
void respell_keywords(std::string& text) {
    const std::string header = lower_case(std::string_view(text).substr(0, text.find("Frame Time")));
    for (const std::string_view keyword :
         {"End Site", "Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"}) {
        const std::string word = lower_case(keyword);
        for (std::size_t at = header.find(word); at != std::string::npos; at = header.find(word, at + 1)) {
            if (at > 0 && std::isspace(static_cast<unsigned char>(header[at - 1])) != 0)
                text.replace(at, keyword.size(), keyword);
        }
    }
    for (const std::string_view label : {"Frames:", "Frame Time:"}) {
        if (const std::size_t at = text.find(label); at != std::string::npos) text.insert(at + label.size(), " ");
    }
}

void join_bvh_names(std::string& text) {
    const std::size_t motion = std::min(text.find("Frame Time"), text.size());
    for (std::size_t at = text.find_first_not_of(" \t\r\n"); at < motion;) {
        const std::size_t end = std::min(text.find_first_of("{\r\n", at), motion);
        const std::string_view line = std::string_view(text).substr(at, end - at);
        if (line.starts_with("ROOT") || line.starts_with("JOINT")) {
            const std::size_t last = line.find_last_not_of(" \t");
            for (std::size_t letter = line.find_first_not_of(" \t", line.find_first_of(" \t")); letter < last;
                 ++letter) {
                if (line[letter] == ' ') text[at + letter] = joined_space;
            }
        }
        at = text.find_first_not_of(" \t\r\n{", end);
    }
}

}  // namespace

FileSpace read_bvh(std::string bytes, SourceRig& rig) {
    join_bvh_names(bytes);
    respell_keywords(bytes);
    SceneReader reader(std::move(bytes), ".bvh", rig);
    convert_scene(reader.read(), false, rig);
    for (SourceNode& node : rig.nodes) {
        node.is_bone = true;
        std::replace(node.name.begin(), node.name.end(), joined_space, ' ');
    }
    return {.unit = std::nullopt};
}

}  // namespace sinew
