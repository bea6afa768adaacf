#include "bench/suite.h"
#include "build/export/export_glb.h"
#include "build/library/library.h"
#include "sinew/build.h"
#include "tests/support/temp_folder.h"

namespace sinew::bench {
namespace {

/// How many times over a file holds the subject's clips, its meshes, and each clip's frames.
struct Growth {
    const char* name;
    int clips = 1;
    int meshes = 1;
    int length = 1;
};

RawClip repeated(const RawClip& clip, int times) {
    RawClip result = clip;
    for (int time = 1; time < times; ++time) {
        result.transforms.insert(result.transforms.end(), clip.transforms.begin() + clip.joint_count,
                                 clip.transforms.end());
        result.channel_values.insert(result.channel_values.end(), clip.channel_values.begin() + clip.channel_count,
                                     clip.channel_values.end());
        result.frame_count += clip.frame_count - 1;
        result.duration += clip.duration;
    }
    return result;
}

std::string grown(const Library& library, const Growth& growth) {
    constexpr std::size_t most_clips = 32;
    Model model = *library.model;
    for (int copy = 1; copy < growth.meshes; ++copy) {
        model.meshes.insert(model.meshes.end(), library.model->meshes.begin(), library.model->meshes.end());
    }
    std::vector<NamedClip> clips;
    for (int copy = 0; copy < growth.clips; ++copy) {
        for (const LibraryClip& clip : std::span(library.clips).first(std::min(library.clips.size(), most_clips))) {
            if (clip.needs_retargeting()) continue;
            clips.push_back(
                {clip.name + (copy == 0 ? "" : " " + std::to_string(copy)), repeated(clip.raw, growth.length)});
        }
    }
    return to_glb(library.skeleton, model, clips);
}

double bytes_in(const Library& library) {
    std::size_t bytes = 0;
    for (const Mesh& mesh : library.model->meshes) {
        bytes += std::span(mesh.vertices).size_bytes() + std::span(mesh.indices).size_bytes();
    }
    for (const LibraryClip& clip : library.clips) {
        bytes += std::span(clip.raw.transforms).size_bytes() + std::span(clip.raw.channel_values).size_bytes();
    }
    return static_cast<double>(bytes);
}

}  // namespace

/// From a file to a playable character, as the file grows. No row should take over ten times the first.
void add_growth(Suite& suite, const Subject& subject) {
    for (const Growth& growth :
         {Growth{"load/1x"}, Growth{.name = "load/10x-clips", .clips = 10},
          Growth{.name = "load/10x-vertices", .meshes = 10}, Growth{.name = "load/10x-length", .length = 10}}) {
        if (!suite.wants(growth.name)) continue;
        const auto folder = std::make_shared<test::TempFolder>();
        const std::vector inputs{folder->write("grown.glb", grown(*subject.project.library, growth))};
        const auto prepare = [folder, inputs] { return [inputs] { (void)load_character(inputs); }; };
        suite.time(growth.name, "sinew", 1, prepare, Suite::Clock::wall);
        suite.note(growth.name, "library_bytes", bytes_in(load_library(inputs)));
    }
}

}  // namespace sinew::bench
