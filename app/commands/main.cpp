#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <functional>
#include <map>
#include <sstream>
#include <string_view>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "anim/platform/file_draft.h"
#include "app/commands/commands.h"
#include "sinew/limits.h"

namespace {

using namespace sinew::commands;

constexpr const char* failed_output = "cannot write to standard output";

struct Example {
    std::string_view command;
    const char* arguments;
    const char* purpose;
};

constexpr auto examples = std::to_array<Example>({
    {"", "", "open the default character"},
    {"", "my-folder/", "open a rig and its clips"},
    {"info", "hero.fbx walk.fbx", "show what was detected"},
    {"check", "my-folder/", "list its faults"},
    {"init", "my-folder/ -o hero.sinew.json", "write a set-up to edit"},
    {"bake", "hero.sinew.json -o hero.sinew", "pack it for a game"},
    {"export", "hero.fbx clips/ -o hero.glb", "put it all in one glTF file"},
    {"pose", "hero.fbx --clip walk --time 0.5", "print where the joints are"},
    {"sheet", "--clip run -o run.png", "draw eight frames of the run"},
    {"play", "--seconds 4 --keys W@0-4 --video a.gif", "film a walk"},
    {"play", "--replay bug.json --most-slide 0.1", "fail if the feet slide"},
});

/// The footer of a command's help; with no `command`, of the program's.
std::string examples_of(std::string_view command) {
    std::string text;
    for (const Example& example : examples) {
        if (!command.empty() && example.command != command) continue;
        const std::string line =
            fmt::format("sinew {}{}{}", example.command, example.command.empty() ? "" : " ", example.arguments);
        text += fmt::format("\n  {:51}{}", line, example.purpose);
    }
    return text.empty() ? text : "Examples:" + text;
}

/// CLI::Range would let "nan" through.
CLI::Validator within(double least, double most) {
    const auto test = [least, most](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        if (*end == '\0' && value >= least && value <= most) return std::string();
        std::ostringstream cause;
        cause << text << " is not a number from " << least << " to " << most;
        return cause.str();
    };
    return {test, ""};
}

void add_inputs(CLI::App& command, InputFlags& flags) {
    const std::map<std::string, std::string> units{{"m", "1"},      {"dm", "0.1"},    {"cm", "0.01"},
                                                   {"mm", "0.001"}, {"in", "0.0254"}, {"ft", "0.3048"}};
    command.add_option("INPUT", flags.paths, "Models, clips and folders, or one character file or pack");
    command.add_option("--model", flags.model, "The file that is the character; repeat it for one in parts")
        ->allow_extra_args(false);
    command.add_option("--idle", flags.idle, "The clip to stand with");
    command.add_option("--walk", flags.walk, "The clip to walk with");
    command.add_option("--run", flags.run, "The clip to run with");
    command.add_option("--up", flags.up, "The files' real up axis")
        ->transform(CLI::IsMember({"x", "y", "z", "-x", "-y", "-z"}, CLI::ignore_case));
    command.add_option("--unit", flags.unit, "The files' real unit: metres per unit, or m, dm, cm, mm, in, ft")
        ->transform(CLI::Transformer(units).description(""))
        ->check(within(1e-9, 1e9));
    command.add_flag("--left-handed", flags.left_handed, "The files are left-handed");
}

void add_scene(CLI::App& command, SceneFlags& flags) {
    command.add_option("--scene", flags.scene, "A scene from `sinew scenes`");
    command.add_option("--crowd", flags.crowd, "A crowd of this many")->check(within(1, sinew::limits::crowd));
    command.add_option("--set", flags.settings, "NAME=VALUE[@T]: holds a parameter, from T seconds on")
        ->allow_extra_args(false);
    command.add_option("--view", flags.view, "How to draw the character")
        ->check(CLI::IsMember({"shaded", "wireframe", "overlay", "skeleton", "weights"}));
    command.add_option("--joint", flags.joint, "The joint that the weights view shows");
    command.add_option("--camera", flags.camera, "YAW,PITCH[,ZOOM]: degrees from the front and above the horizon");
    command.add_flag("--dual-quaternions", flags.dual_quaternions, "Skin with dual quaternions");
    command.add_option("--environment", flags.environment, "A panorama (.hdr) to light the character with");
    command.add_option("--width", flags.width, "Pixels")->check(within(16, 8192));
    command.add_option("--height", flags.height, "Pixels")->check(within(16, 8192));
    command.add_option("--trace", flags.trace, "Write a line of JSON for each frame");
}

void add_play(CLI::App& command, PlayFlags& flags) {
    command.add_option("--seconds", flags.seconds, "How long to play")->check(within(0, 1e6));
    command.add_option("--fps", flags.fps, "Steps a second (60)")->check(within(0.01, 1e4));
    command.add_option("--keys", flags.keys, "Keys held, such as W@1-3,Shift+W@3-6");
    command.add_option("--clip", flags.clip, "Play this clip in place of the graph");
    command.add_option("--screenshot", flags.screenshot, "Save the last frame as a PNG");
    command.add_option("--video", flags.video, "Save a GIF or MP4, through ffmpeg");
    command.add_option("--record", flags.record, "Save the input as a recording");
    command.add_option("--replay", flags.replay, "Take the input from a recording");
    command
        .add_option("--most-slide", flags.most_slide, "Fail if planted feet slide by more than this share of the speed")
        ->check(within(0, 1e6));
    command.add_option("--most-jolt", flags.most_jolt, "Fail on a jolt of more than this many times steady motion's")
        ->check(within(0, 1e6));
}

int run(int argc, char** argv) {
    InputFlags inputs;
    SceneFlags scene;
    PoseFlags pose_flags;
    PlayFlags play_flags;
    SheetFlags sheet_flags;
    std::filesystem::path output;
    double precision = 1e-4;
    std::optional<double> seconds_to_measure;
    bool json = false;

    CLI::App app("Sinew: a skinning viewer and animation runtime.", "sinew");
    app.footer(examples_of({}) + "\n\nEach command has its own --help.");
    app.set_version_flag("--version", "sinew " SINEW_VERSION);
    app.require_subcommand(0, 1);
    add_inputs(app, inputs);
    add_scene(app, scene);
    app.add_option("--measure", seconds_to_measure, "Run the viewer for this many seconds, then print its frame times")
        ->check(within(0, 1e6));

    std::function<int()> chosen = [&] { return view(inputs, scene, seconds_to_measure); };
    const auto add = [&](const char* name, const char* summary, const std::function<int()>& action) -> CLI::App& {
        return *app.add_subcommand(name, summary)->footer(examples_of(name))->callback([&chosen, action] {
            chosen = action;
        });
    };
    const auto add_with_inputs = [&](const char* name, const char* summary,
                                     const std::function<int()>& action) -> CLI::App& {
        CLI::App& command = add(name, summary, action);
        add_inputs(command, inputs);
        return command;
    };

    add_with_inputs("info", "What was loaded and detected", [&] {
        return info(inputs, json);
    }).add_flag("--json", json, "As JSON");

    CLI::App& posing = add_with_inputs("pose", "One pose as JSON", [&] { return pose(inputs, pose_flags); });
    posing.add_option("--clip", pose_flags.clip, "By default, the last file's first clip");
    posing.add_option("--time", pose_flags.time, "Seconds into the clip")->required()->check(within(-1e30, 1e30));
    posing.add_flag("--vertices", pose_flags.vertices, "Add every deformed vertex");
    posing.add_flag("--gpu", pose_flags.gpu, "Read the vertices back from the vertex shader");

    CLI::App& playing = add_with_inputs("play", "The viewer's scene with scripted input and no window",
                                        [&] { return play(inputs, scene, play_flags); });
    add_scene(playing, scene);
    add_play(playing, play_flags);

    add("scenes", "The scenes' names", scenes);
    add_with_inputs("check", "Faults in a rig, its clips and their blends", [&] {
        return check(inputs, json);
    }).add_flag("--json", json, "As JSON");
    add_with_inputs("init", "Write the detected set-up as a character file", [&] { return init(inputs, output); })
        .add_option("-o,--output", output, "FILE.sinew.json")
        ->required();
    add("schema", "The character file's JSON Schema", schema);

    CLI::App& baking =
        add_with_inputs("bake", "Write a compressed pack", [&] { return bake(inputs, output, precision); });
    baking.add_option("-o,--output", output, "FILE.sinew")->required();
    baking.add_option("--precision", precision, "The most error at the skin, in metres (0.0001)")
        ->check(within(1e-6, 1));

    add_with_inputs("export", "Write the rig and its clips as glTF", [&] { return export_glb(inputs, output); })
        .add_option("-o,--output", output, "FILE.glb")
        ->required();

    CLI::App& sheeting = add_with_inputs("sheet", "A clip's contact sheet", [&] { return sheet(inputs, sheet_flags); });
    sheeting.add_option("--clip", sheet_flags.clip, "By default, the walk");
    sheeting.add_option("--frames", sheet_flags.frames, "Columns (8)")->check(within(1, 64));
    sheeting.add_flag("--sprites", sheet_flags.sprites, "A sprite sheet: a row for each direction, on a clear ground");
    sheeting.add_option("-o,--output", sheet_flags.output, "FILE.png")->required();

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    const int code = chosen();
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw sinew::MachineError(failed_output);
    return code;
}

int fail(const char* message, int code) {
    std::fprintf(stderr, "sinew: %s\n", message);
    return code;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef SIGPIPE
    std::signal(SIGPIPE, SIG_IGN);  // A closed pipe is then a failed write, with a message.
#endif
    sinew::remove_drafts_on_signals();
    try {
        return run(argc, argv);
    } catch (const UsageError& error) {
        return fail(error.what(), 2);
    } catch (const sinew::MachineError& error) {
        return fail(error.what(), 3);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", 3);
    } catch (const std::system_error& error) {
        return fail(std::ferror(stdout) ? failed_output : error.what(), 3);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}
