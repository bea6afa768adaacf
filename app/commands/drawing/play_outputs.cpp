#include "app/commands/drawing/play_outputs.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "app/commands/outputs.h"
#include "import/text.h"
#include "project/queries.h"
#include "renderer/offscreen.h"
#include "sinew/files.h"
#include "sinew/project.h"

namespace sinew::commands {
namespace {

std::array<std::filesystem::path, 4> output_paths(const SceneFlags& scene, const PlayFlags& flags) {
    return {scene.trace, flags.screenshot, flags.video, flags.record};
}

bool has_no_output(const SceneFlags& scene, const PlayFlags& flags) {
    return std::ranges::all_of(output_paths(scene, flags), [](const auto& path) { return path.empty(); });
}

}  // namespace

void PlayOutputs::check(const InputFlags& inputs, const SceneFlags& scene, const PlayFlags& flags) {
    require_ending(flags.video, {".gif", ".mp4"});
    require_ending(flags.screenshot, {".png"});
    std::vector<std::filesystem::path> taken = inputs.paths;
    taken.push_back(flags.replay);
    for (const std::filesystem::path& output : output_paths(scene, flags)) {
        if (output.empty()) continue;
        require_other_than(output, taken);
        const FileDraft trial(output);
        taken.push_back(output);
    }
    require_no_work_lost(scene.trace, trace_start);
    require_no_work_lost(flags.record, recording_start);
}

PlayOutputs::PlayOutputs(const Player& player, const SceneFlags& scene, const PlayFlags& flags)
    : player_(player), scene_(scene), flags_(flags), look_(chosen_look(scene, player.scene())) {
    const std::vector<std::filesystem::path> sources = source_files(*player.scene().project());
    for (const std::filesystem::path& output : output_paths(scene, flags)) require_other_than(output, sources);
    if (!flags.video.empty()) video_.emplace(flags.video, scene.width, scene.height, flags.fps);
    if (video_ || !flags.screenshot.empty()) offscreen_ = std::make_unique<OffscreenRenderer>();
    if (!scene.trace.empty()) trace_.emplace(scene.trace, trace_draft_.emplace(scene.trace).path());
    if (flags.most_slide || flags.most_jolt || has_no_output(scene, flags)) {
        meter_.emplace(player.scene().actors().front().character);
    }
}

PlayOutputs::~PlayOutputs() = default;

void PlayOutputs::add_frame() {
    const Scene& scene = player_.scene();
    step_seconds_ += scene.times().total;
    if (trace_) trace_->write(scene);
    if (meter_) meter_->add(player_.timeline().log(player_.timeline().frame()));
    if (video_ && video_->wants_frame(scene.time())) {
        const Image frame = picture();
        while (video_->wants_frame(scene.time())) video_->add(frame);
    }
}

int PlayOutputs::finish() {
    if (trace_) trace_->flush();
    trace_.reset();  // Windows renames no file that is open.
    if (trace_draft_) trace_draft_->commit();
    if (!flags_.record.empty()) save_recording(player_.timeline().recording(), flags_.record);
    if (!flags_.screenshot.empty()) write_file_atomically(flags_.screenshot, encode_png(picture()));
    if (video_) {
        if (video_->is_empty()) video_->add(picture());
        video_->finish();
    }
    return meter_ ? judge() : 0;
}

Image PlayOutputs::picture() {
    const DrawList list = player_.draw(look_, static_cast<float>(scene_.width) / static_cast<float>(scene_.height),
                                       offscreen_->renderer.abilities());
    Image image = offscreen_->renderer.render(list, scene_.width, scene_.height);
    for (const std::string& warning : offscreen_->renderer.take_warnings())
        fmt::print(stderr, "warning: {}\n", warning);
    return image;
}

int PlayOutputs::judge() const {
    const Scene& scene = player_.scene();
    const long steps = player_.timeline().last_frame();
    const Worst slide = meter_->slide();
    const Worst jolt = meter_->jolt();
    const std::vector<std::string>& joints = scene.actors().front().description().skeleton.names;
    const bool names_joint = jolt.joint >= 0 && jolt.joint < static_cast<int>(joints.size());
    const std::string slide_text = fmt::format("slide {:.4f} in the second before {:.2f} s", slide.value, slide.time);
    const std::string jolt_text = fmt::format("jolt {:.2f} at {:.2f} s{}", jolt.value, jolt.time,
                                              names_joint ? ", in " + joints[jolt.joint] : "");

    fmt::print("{}, {:.3f} ms each\n{}\n{}\n", counted(steps, "step"),
               1e3 * step_seconds_ / static_cast<double>(std::max(steps, 1L)), slide_text, jolt_text);
    for (const Readout& readout : scene.readouts()) fmt::print("{}: {}\n", readout.label, readout.text);

    const auto passes = [](const std::optional<double>& most, double value, const std::string& text, const char* flag) {
        if (!most || value <= *most) return true;
        fmt::print(stderr, "sinew: {} is past {} {}\n", text, flag, *most);
        return false;
    };
    const bool slide_passes = passes(flags_.most_slide, slide.value, slide_text, "--most-slide");
    const bool jolt_passes = passes(flags_.most_jolt, jolt.value, jolt_text, "--most-jolt");
    return slide_passes && jolt_passes ? 0 : 1;
}

}  // namespace sinew::commands
