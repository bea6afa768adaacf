#include "bench/suite.h"
#include "check/check.h"
#include "compress/compress.h"
#include "export/export_glb.h"
#include "project/bake.h"
#include "sinew/build.h"
#include "sinew/description.h"
#include "sources/sources.h"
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

std::string grown(const Sources& sources, const Growth& growth) {
    constexpr std::size_t max_clips = 32;
    Model model = *sources.model;
    for (int copy = 1; copy < growth.meshes; ++copy) {
        model.meshes.insert(model.meshes.end(), sources.model->meshes.begin(), sources.model->meshes.end());
    }
    std::vector<NamedClip> clips;
    for (int copy = 0; copy < growth.clips; ++copy) {
        for (const ImportedClip& clip : std::span(sources.clips).first(std::min(sources.clips.size(), max_clips))) {
            if (clip.needs_retargeting()) continue;
            clips.push_back(
                {clip.name + (copy == 0 ? "" : " " + std::to_string(copy)), repeated(clip.raw, growth.length)});
        }
    }
    return to_glb(sources.skeleton, model, clips);
}

double bytes_in(const Sources& sources) {
    std::size_t bytes = 0;
    for (const Mesh& mesh : sources.model->meshes) {
        bytes += std::span(mesh.vertices).size_bytes() + std::span(mesh.indices).size_bytes();
    }
    for (const ImportedClip& clip : sources.clips) {
        bytes += std::span(clip.raw.transforms).size_bytes() + std::span(clip.raw.channel_values).size_bytes();
    }
    return static_cast<double>(bytes);
}

/// One clip of the subject's, over and over.
std::string take_of(const Sources& sources, double minutes) {
    const ImportedClip& clip = *std::ranges::max_element(sources.clips, {}, [](const ImportedClip& each) {
        return each.needs_retargeting() ? 0.0f : each.raw.duration;
    });
    const int times = static_cast<int>(std::ceil(60.0 * minutes / clip.raw.duration));
    return to_glb(sources.skeleton, *sources.model, std::array{NamedClip{"take", repeated(clip.raw, times)}});
}

void add_long_takes(Suite& suite, const Subject& subject) {
    for (const int minutes : {1, 10}) {
        const std::string length = "/" + std::to_string(minutes) + "-minute-take";
        if (!suite.wants("bake" + length) && !suite.wants("info" + length)) continue;
        const auto folder = std::make_shared<test::TempFolder>();
        const Project project =
            open_project(std::array{folder->write("take.glb", take_of(*subject.project.sources, minutes))});
        const auto bake = [folder, project] {
            return bake_project(project, *folder / "take.sinew", default_precision);
        };
        suite.time(
            "bake" + length, "sinew", 1, [bake] { return std::function<void()>(bake); }, Suite::Clock::wall);
        if (suite.wants("bake" + length)) suite.note("bake" + length, "pack_bytes", static_cast<double>(bake()));
        const auto sizes = [project] { (void)packed_clip_sizes(project); };
        suite.time(
            "info" + length, "sinew", 1, [sizes] { return std::function<void()>(sizes); }, Suite::Clock::wall);
    }
}

/// Machines whose every state is entered from any other.
void add_wide_machines(Suite& suite, const Subject& subject) {
    for (const int states : {20, 60}) {
        const std::string row = "check/" + std::to_string(states) + "-states";
        if (!suite.wants(row)) continue;
        const std::vector<Clip>& clips = subject.project.character.description().clips;
        CharacterFile document = subject.project.resolved;
        document.graph = {.layers = {{.root = {.settings = MachineNodeSpec{}}}}};
        NodeSpec& machine = document.graph.layers[0].root;
        for (int state = 0; state < states; ++state) {
            const std::string name = "s" + std::to_string(state);
            document.graph.parameters.push_back({name, ParameterKind::trigger});
            machine.children.push_back(
                {.name = name,
                 .settings = ClipNodeSpec{.clip = clips[state % std::min<std::size_t>(clips.size(), 4)].name}});
            machine.transitions().push_back({.to = name, .when = {{name}}});
        }
        const auto check = [project = rebuild(subject.project, document)] { (void)check_project(project); };
        suite.time(
            row, "sinew", 1, [check] { return std::function<void()>(check); }, Suite::Clock::wall);
    }
}

void add_refusal(Suite& suite) {
    const auto prepare = [] {
        const auto folder = std::make_shared<test::TempFolder>();
        std::string text = "HIERARCHY ROOT a { CHANNELS 3 Xrotation Yrotation Zrotation } MOTION Frames: 500000\n";
        text += "Frame Time: 0.01\n";
        for (int frame = 0; frame < 500'000; ++frame) text += "1.5 2.5 3.5\n";
        return [folder, inputs = std::array{folder->write("long.bvh", text)}] { (void)load_sources(inputs); };
    };
    suite.time("refuse/83-minute-take", "sinew", 1, prepare, Suite::Clock::wall);
}

}  // namespace

/// From a file to a playable character, as the file grows. No row should take over ten times the first.
void add_growth(Suite& suite, const Subject& subject) {
    for (const Growth& growth :
         {Growth{"load/1x"}, Growth{.name = "load/10x-clips", .clips = 10},
          Growth{.name = "load/10x-vertices", .meshes = 10}, Growth{.name = "load/10x-length", .length = 10}}) {
        if (!suite.wants(growth.name)) continue;
        const auto folder = std::make_shared<test::TempFolder>();
        const std::vector inputs{folder->write("grown.glb", grown(*subject.project.sources, growth))};
        const auto prepare = [folder, inputs] { return [inputs] { (void)load_character(inputs); }; };
        suite.time(growth.name, "sinew", 1, prepare, Suite::Clock::wall);
        suite.note(growth.name, "source_bytes", bytes_in(load_sources(inputs)));
    }
    add_long_takes(suite, subject);
    add_wide_machines(suite, subject);
    add_refusal(suite);
}

}  // namespace sinew::bench
