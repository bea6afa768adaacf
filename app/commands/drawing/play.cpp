#include <cmath>

#include <fmt/core.h>

#include "app/commands/drawing/play_outputs.h"
#include "app/commands/inputs.h"
#include "app/commands/progress_line.h"

namespace sinew::commands {
namespace {

int play_script(const InputFlags& inputs, const SceneFlags& scene, const PlayFlags& flags) {
    if (!flags.seconds) throw UsageError("play needs --seconds, or a recording to --replay");
    const SceneEntry& entry = chosen_scene(scene);
    const KeyScript keys(flags.keys);
    PlayOutputs::check(inputs, scene, flags);

    const auto project = std::make_shared<const Project>(open_inputs(inputs));
    Player player(entry, project, {.crowd = scene.crowd}, false);
    SettingScript settings(scene, player.scene());
    Input input;
    if (!flags.clip.empty()) input.clip = project->character.description().clips[named_clip(*project, flags.clip)].name;
    PlayOutputs outputs(player, scene, flags);
    input.view_heading = view_heading(outputs.look().orbit);

    const long long steps = std::llround(*flags.seconds * flags.fps);
    if (steps == 0) {
        settings.apply(input, 0.0);
        player.step(input, 0.0);
    }
    {
        ProgressLine progress("Playing");
        for (long long step = 0; step < steps; ++step) {
            const double time = static_cast<double>(step) / flags.fps;
            keys.apply(input, time);
            settings.apply(input, time);
            player.step(input, 1.0 / flags.fps);
            outputs.add_frame();
            progress.show(time / *flags.seconds);
        }
    }
    return outputs.finish();
}

/// A recording's characters, or the one given on the command line in their place.
class RecordedCharacters {
public:
    RecordedCharacters(const Recording& recording, std::filesystem::path file)
        : edits_(recording.edits), file_(std::move(file)) {}

    std::shared_ptr<const Project> open(const InputFlags& inputs) {
        const bool is_given = !inputs.paths.empty() || !(inputs.idle + inputs.walk + inputs.run + inputs.up).empty() ||
                              inputs.unit || inputs.left_handed || !inputs.model.empty();
        if (!is_given) return naming_file([&] { return reader_.open(edits_.front()); });

        auto project = std::make_shared<const Project>(open_inputs(inputs));
        if (!naming_file([&] { return reader_.adopt(edits_.front(), *project); })) {
            fmt::print(stderr, "note: {} was recorded with another set-up; its input plays on this one{}\n",
                       file_.string(), edits_.size() > 1 ? ", without its edits" : "");
            next_ = edits_.size();
        }
        return project;
    }

    void apply(Player& player, long step) {
        for (; next_ < edits_.size() && edits_[next_].step == step; ++next_) {
            player.rebind(naming_file([&] { return reader_.next(edits_[next_], *player.scene().project()); }));
        }
    }

private:
    template <class Action>
    std::invoke_result_t<Action> naming_file(const Action& action) const {
        try {
            return action();
        } catch (const MachineError&) {
            throw;
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", file_.string(), error.what()));
        }
    }

    std::span<const CharacterEdit> edits_;
    std::filesystem::path file_;
    EditReader reader_;
    std::size_t next_ = 1;
};

int play_recording(const InputFlags& inputs, const SceneFlags& scene, const PlayFlags& flags) {
    if (!flags.keys.empty() || !flags.clip.empty() || !scene.scene.empty() || scene.crowd > 0) {
        throw UsageError("a recording has its own scene and input: leave out --keys, --clip, --scene and --crowd");
    }
    chosen_scene(scene);
    PlayOutputs::check(inputs, scene, flags);

    const Recording recording = load_recording(flags.replay);
    RecordedCharacters characters(recording, flags.replay);
    Player player(find_scene(recording.scene), characters.open(inputs), {.crowd = recording.crowd}, false);
    SettingScript settings(scene, player.scene());
    PlayOutputs outputs(player, scene, flags);

    Input held;
    {
        ProgressLine progress("Replaying");
        for (long step = 0;; ++step) {
            characters.apply(player, step);
            const double time = player.scene().time();
            if (step == recording.step_count || (flags.seconds && time + 1e-7 >= *flags.seconds)) break;

            Input input = recording.input_at(step);
            settings.apply(held, time);
            for (const auto& [name, value] : held.values) input.values[name] = value;
            player.step(input, recording.seconds_at(step));
            if (recording.seconds_at(step) > 0.0) outputs.add_frame();
            progress.show(static_cast<double>(step) / static_cast<double>(recording.step_count));
        }
    }
    return outputs.finish();
}

}  // namespace

int play(const InputFlags& inputs, const SceneFlags& scene, const PlayFlags& flags) {
    return flags.replay.empty() ? play_script(inputs, scene, flags) : play_recording(inputs, scene, flags);
}

}  // namespace sinew::commands
