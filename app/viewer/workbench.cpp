#include "app/viewer/workbench.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "app/viewer/panels/panel.h"
#include "project/queries.h"

namespace sinew::viewer {
namespace {

constexpr double one_frame = 1.0 / 60.0;

}  // namespace

Workbench::Workbench(Shell& owner, Project project, const SceneEntry& scene, const SceneOptions& options)
    : shell(owner), editor(std::move(project)), player(scene, editor.project(), options), bound_(editor.project()) {
    look.orbit = player.scene().first_orbit();
}

std::filesystem::path Workbench::home_folder() const {
    const std::vector<std::filesystem::path> inputs = inputs_of(project().path, document());
    std::error_code ignored;
    if (inputs.empty()) return std::filesystem::current_path(ignored);
    return std::filesystem::is_directory(inputs.front(), ignored) ? inputs.front() : inputs.front().parent_path();
}

NodeSpec* Workbench::selected_machine() {
    GraphSpec& graph = editor.document().graph;
    if (!find_node(graph, selection.machine)) selection.machine = {};
    NodeSpec* machine = find_node(graph, selection.machine);
    return machine && machine->kind() == NodeKind::machine ? machine : nullptr;
}

NodeSpec* Workbench::selected_node() {
    return selection.node ? find_node(editor.document().graph, *selection.node) : nullptr;
}

TransitionSpec* Workbench::selected_transition() {
    NodeSpec* machine = selected_machine();
    if (!machine || selection.transition < 0 || selection.transition >= std::ssize(machine->transitions()))
        return nullptr;
    return &machine->transitions()[selection.transition];
}

void Workbench::inspect_node(NodePath path) {
    selection.node = std::move(path);
    selection.transition = -1;
    show("Inspector");
}

void Workbench::inspect_transition(int transition) {
    selection.node.reset();
    selection.transition = transition;
    show("Inspector");
}

void Workbench::reset_camera() {
    look.orbit = player.scene().first_orbit();
    pan = glm::vec3(0.0f);
}

void Workbench::show(const char* panel) {
    shell.preferences.layout.show(panel, find_panel(panel)->home);
}

void Workbench::notify(std::string text, Severity severity) {
    shell.notify(std::move(text), severity);
}

void Workbench::change_scene(const SceneEntry& scene) {
    player = Player(scene, editor.project(), SceneOptions{});
    bound_ = editor.project();
    input = {};
    reset_camera();
    is_paused = false;
}

void Workbench::bind_edits() {
    if (bound_ == editor.project()) return;
    bound_ = editor.project();
    if (clip_index(*bound_, input.clip) < 0) input.clip.clear();
    shell.attempt([&] { player.rebind(bound_); });
}

bool Workbench::advance(double seconds) {
    bind_edits();
    if (look.joint >= actor().description().skeleton.joint_count()) look.joint = -1;
    input.view_heading = view_heading(look.orbit);
    seconds = is_paused ? 0.0 : seconds * time_scale;

    if (forced_step_ > 0.0) {
        seconds = std::exchange(forced_step_, 0.0);
    } else if (player.ghost() || player.is_rewound()) {
        if (seconds > 0.0 && !player.is_rewound()) player.seek(replay_start_);
        if (seconds > 0.0) player.play_recorded(seconds);
        return false;
    }
    play_live(seconds);
    return seconds > 0.0;
}

void Workbench::play_live(double seconds) {
    const auto start = std::chrono::steady_clock::now();
    player.step(input, seconds);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    shell.costs.recording = std::max(taken.count() - player.scene().times().total, 0.0);
}

void Workbench::step_frame(bool forwards) {
    if (const int clip = clip_index(project(), input.clip); clip >= 0 && input.values.contains(setting::clip_time)) {
        const float rate = frame_rate(project(), clip);
        const float frame = std::round(input.value(setting::clip_time, 0.0f) * rate) + (forwards ? 1.0f : -1.0f);
        return preview(description().clips[clip].name,
                       std::clamp(frame / rate, 0.0f, description().clips[clip].duration));
    }
    is_paused = true;
    if (forwards && !player.is_rewound()) {
        forced_step_ = one_frame;
        return;
    }
    // Changes made while paused are frames of no length, which are not worth stopping at.
    const Timeline& timeline = player.timeline();
    const long end = forwards ? timeline.last_frame() : timeline.first_frame();
    long frame = timeline.frame();
    while (frame != end && timeline.log(frame).time == timeline.log(timeline.frame()).time) frame += forwards ? 1 : -1;
    player.seek(frame);
}

void Workbench::rewind_to(long frame) {
    is_paused = true;
    player.seek(frame);
}

void Workbench::go_live() {
    player.drop_ghost();
    player.seek(player.timeline().last_frame());
    is_paused = false;
}

void Workbench::replay_against_ghost() {
    editor.apply();
    bind_edits();
    if (!player.ghost() || is_paused) replay_start_ = player.timeline().frame();
    shell.attempt([&] { player.replay_against_ghost(replay_start_, input); });
    is_paused = false;
}

void Workbench::preview(const std::string& clip, std::optional<float> time) {
    selection.clip = input.clip = clip;
    input.values.erase(setting::clip_time);
    if (time) input.values[setting::clip_time] = *time;
    go_live();
}

void Workbench::hold(const std::string& name, float value) {
    if (player.is_rewound() || player.ghost()) go_live();
    input.values[name] = value;
}

void Workbench::end_variants() {
    input.clip.clear();
    std::erase_if(input.values, [](const auto& held) {
        return held.first == setting::clip_time || held.first.starts_with(setting::weight_prefix);
    });
}

void Workbench::hand_back_control() {
    end_variants();
    for (const ParameterSpec& parameter : description().graph.parameters) input.values.erase(parameter.name);
}

void Workbench::take_the_wheel() {
    end_variants();
    input.values.erase("speed");
    if (is_paused || !(player.is_rewound() || player.ghost())) return;
    player.drop_ghost();
    forced_step_ = one_frame;
}

int clip_colour(const Workbench& bench, const std::string& clip) {
    constexpr std::array gaits{"idle", "walk", "run"};
    for (int i = 0; i < std::ssize(gaits); ++i) {
        if (bench.project().resolved.role(gaits[i]) == clip) return i;
    }
    return 3 + std::max(clip_index(bench.project(), clip), 0) % 5;
}

}  // namespace sinew::viewer
