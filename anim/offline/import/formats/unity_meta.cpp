#include "import/formats/unity_meta.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "import/text.h"
#include "sinew/files.h"
#include "sinew/limits.h"

namespace sinew {

void read_unity_meta(SourceRig& rig) {
    const std::string path = rig.file + ".meta";
    std::error_code ignored;
    if (rig.clips.empty() || !std::filesystem::is_regular_file(path, ignored)) return;
    rig.dependencies.push_back(path);
    try {
        YAML::Node meta = YAML::Load(to_text(read_file(path, limits::character_file_bytes)));
        for (const YAML::Node& cut : meta["ModelImporter"]["animations"]["clipAnimations"]) {
            auto take = std::ranges::find(rig.clips, cut["takeName"].as<std::string>(""), &SourceClip::name);
            if (take == rig.clips.end() && rig.clips.size() == 1) take = rig.clips.begin();
            if (take == rig.clips.end()) continue;
            take->parts.push_back(
                {cut["name"].as<std::string>(), cut["firstFrame"].as<double>(), cut["lastFrame"].as<double>()});
        }
    } catch (const std::runtime_error& error) {
        for (SourceClip& clip : rig.clips) clip.parts.clear();
        rig.report(Severity::warning,
                   fmt::format("its .meta file cannot be read ({}), so its takes are not cut by it", error.what()));
    }
}

}  // namespace sinew
