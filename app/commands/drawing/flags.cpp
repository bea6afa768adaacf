#include "app/commands/command_line.h"
#include "sinew/limits.h"

namespace sinew::commands {
namespace {

void add_scene(CLI::App& command, SceneFlags& flags) {
    command.add_option("--scene", flags.scene, "A scene from `sinew scenes`");
    command.add_option("--crowd", flags.crowd, "A crowd of this many")->check(within(1, limits::crowd));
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

}  // namespace

void add_drawing_commands(CommandLine& line) {
    static SceneFlags scene;
    static PoseFlags pose_flags;
    static PlayFlags play_flags;
    static SheetFlags sheet_flags;
    static std::optional<double> seconds_to_measure;

    CLI::App& viewing =
        line.add_default([&line] { return view(line.inputs, scene, seconds_to_measure); },
                         {{"", "open the default character"}, {"my-folder/", "open a rig and its clips"}});
    add_scene(viewing, scene);
    viewing
        .add_option("--measure", seconds_to_measure, "Run the viewer for this many seconds, then print its frame times")
        ->check(within(0, 1e6));

    CLI::App& posing =
        line.add_with_inputs("pose", "One pose as JSON", [&line] { return pose(line.inputs, pose_flags); },
                             {{"hero.fbx --clip walk --time 0.5", "print where the joints are"}});
    posing.add_option("--clip", pose_flags.clip, "By default, the last file's first clip");
    posing.add_option("--time", pose_flags.time, "Seconds into the clip")->required()->check(within(-1e30, 1e30));
    posing.add_flag("--vertices", pose_flags.vertices, "Add every deformed vertex");
    posing.add_flag("--gpu", pose_flags.gpu, "Read the vertices back from the vertex shader");

    CLI::App& playing = line.add_with_inputs("play", "The viewer's scene with scripted input and no window",
                                             [&line] { return play(line.inputs, scene, play_flags); },
                                             {{"--seconds 4 --keys W@0-4 --video a.gif", "film a walk"},
                                              {"--replay bug.json --most-slide 0.1", "fail if the feet slide"}});
    add_scene(playing, scene);
    add_play(playing, play_flags);

    line.add("scenes", "The scenes' names", scenes);

    CLI::App& sheeting =
        line.add_with_inputs("sheet", "A clip's contact sheet", [&line] { return sheet(line.inputs, sheet_flags); },
                             {{"--clip run -o run.png", "draw eight frames of the run"}});
    sheeting.add_option("--clip", sheet_flags.clip, "By default, the walk");
    sheeting.add_option("--frames", sheet_flags.frames, "Columns (8)")->check(within(1, 64));
    sheeting.add_flag("--sprites", sheet_flags.sprites, "A sprite sheet: a row for each direction, on a clear ground");
    sheeting.add_option("-o,--output", sheet_flags.output, "FILE.png")->required();
}

}  // namespace sinew::commands
