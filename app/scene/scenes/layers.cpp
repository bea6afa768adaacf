#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <tuple>

#include "app/scene/controllers/croucher.h"
#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "sinew/clip.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

// The ends of the default character's aim_yaw and aim_pitch, in degrees.
constexpr float max_yaw = 60.0f;
constexpr float max_pitch = 45.0f;

/// The arm whose hand goes highest in the clip, with some of the neck; or else the upper body.
MaskSpec wave_mask(const Description& description, const std::string& clip) {
    const RawClip raw = to_raw_clip(clip_named(description, clip), description.skeleton);
    const std::vector<Affine> pose = to_model_space(description.skeleton, raw.pose(raw.frame_count / 2));
    const auto height = [&](const Arm& arm) { return arm.wrist == no_joint ? -1.0f : pose[arm.wrist].translation().y; };
    const auto arm = std::ranges::max_element(description.body.arms, {}, height);
    if (arm == description.body.arms.end() || arm->shoulder == no_joint || arm->wrist == no_joint) {
        return upper_body_mask(description, "waving arm");
    }
    const std::vector<std::string>& names = description.skeleton.names;
    MaskSpec mask{.name = "waving arm"};
    if (description.body.head != no_joint)
        mask.parts.push_back({.joint = names[description.body.head], .weight = 0.7f});
    mask.parts.push_back({.joint = names[arm->clavicle == no_joint ? arm->shoulder : arm->clavicle]});
    return mask;
}

LayerSpec wave_layer(const std::string& clip) {
    const NodeSpec machine{
        .settings =
            MachineNodeSpec{.transitions = {{.from = "still", .to = "wave", .when = {{"start_wave"}}, .duration = 0.3f},
                                            {.from = "wave", .to = "still", .duration = 0.4f, .exit_time = 0.85f}}},
        .children = {{.name = "still", .settings = EmptyNodeSpec{}},
                     {.name = "wave", .settings = ClipNodeSpec{.clip = clip, .loops = 1}}}};
    return {.name = "masked wave", .mask = "waving arm", .root = machine};
}

/// The aiming pose, plus two difference clips whose time axes are the angles.
LayerSpec aim_layer(Description& description, const std::string& pose, const std::string& pitch,
                    const std::string& yaw) {
    NodeSpec node = clip_node(pose);
    for (const auto& [name, clip, most] : {std::tuple{"aim_pitch", pitch, max_pitch}, {"aim_yaw", yaw, max_yaw}}) {
        const NodeSpec turn{.settings = ClipNodeSpec{.clip = add_difference_clip(description, clip, pose),
                                                     .time = InputSpec{.parameter = name, .smoothing = 0.15f},
                                                     .time_range = {-most, most}}};
        node = {.settings = OverlayNodeSpec{.is_additive = true}, .children = {node, turn}};
        add_parameter(description.graph, {.name = name, .range = {-most, most}});
    }
    return {.name = "additive aim",
            .mask = "aiming body",
            .weight = {.parameter = "aim_weight", .smoothing = 0.3f},
            .root = node,
            .space = BlendSpace::model};
}

Character with_layers(const Project& project) {
    CharacterFile edited = project.authored;
    const std::string pose = needed_default_clip(project, edited, "aim");
    const std::string pitch = needed_default_clip(project, edited, "aim_pitch");
    const std::string yaw = needed_default_clip(project, edited, "aim_yaw");
    const std::string restless = needed_default_clip(project, edited, "noise");
    const std::string wave = needed_clip(project, edited, "wave");

    Description description = rebuild(project, edited).character.description();
    const LayerSpec aim = aim_layer(description, pose, pitch, yaw);
    const std::string noise = add_difference_clip(description, restless);
    GraphSpec& graph = description.graph;
    add_parameter(graph, {.name = "start_wave", .kind = ParameterKind::trigger});
    add_parameter(graph, {.name = "aim_weight"});
    add_parameter(graph, {.name = "noise_weight"});
    graph.masks.push_back(upper_body_mask(description, "aiming body"));
    graph.masks.push_back(wave_mask(description, wave));
    graph.layers.push_back(aim);
    graph.layers.push_back(wave_layer(wave));
    graph.layers.push_back({.name = "additive noise",
                            .mode = LayerMode::additive,
                            .mask = "aiming body",
                            .weight = {.parameter = "noise_weight", .smoothing = 0.3f},
                            .root = {.settings = ClipNodeSpec{.clip = noise, .loops = 0}}});
    return make_character(std::move(description));
}

/// The character's own graph, under a masked wave, an additive aim and additive noise.
class Layers final : public SceneOf<Layers> {
    void set_up(const Project& project) override {
        const float height = spawn(0, with_layers(project)).height();
        walker_.speeds = project.character.description().gait_speeds();
        croucher_.fit(project.character.description());
        add_handle({.name = "target", .radius = 0.035f * height});
        add_control({.kind = Control::Kind::button, .name = "wave", .label = "Wave", .key = "E"});
        add_control({.name = "aim", .label = "Aim", .help = "The aim layer's weight. Holding F makes it 1."});
        add_control({.name = "noise", .label = "Noise", .value = 0.6f, .help = "How much restless movement is added."});
    }

    void steer(const Input& input, float seconds) override {
        walker_.steer(actor(), input, seconds);
        croucher_.steer(actor(), input);

        const bool greets = time() <= 0.3 && time() + seconds > 0.3 && input.keys.empty() && input.values.empty();
        if (pressed("wave") || struck("PadY") || greets) actor().set("start_wave", 1.0f);
        const bool aims = input.keys.contains("F") || input.keys.contains("PadX");
        actor().set("aim_weight", aims ? 1.0f : value("aim"));
        actor().set("noise_weight", value("noise"));

        const glm::vec3 model_target = transform_point(to_affine(inverse(actor().placement())), target());
        const glm::vec3 line = model_target - shoulders();
        actor().set("aim_yaw", std::clamp(glm::degrees(heading_of(line)), -max_yaw, max_yaw));
        const float pitch = glm::degrees(std::atan2(line.y, std::hypot(line.x, line.z)));
        actor().set("aim_pitch", std::clamp(pitch, -max_pitch, max_pitch));
    }

    void animate(double seconds) override {
        Scene::animate(seconds);
        if (Handle& aimed_at = handle("target"); !aimed_at.is_placed) {
            const auto now = static_cast<float>(std::fmod(0.7 * time(), 2.0 * pi));
            const glm::vec3 drift{0.45f * std::sin(now), 0.22f * std::sin(2.0f * now), 0.7f};
            aimed_at.position = transform_point(to_affine(actor().placement()), shoulders() + actor().height() * drift);
        }
    }

    [[nodiscard]] glm::vec3 target() const { return handles().front().position; }

    /// In model space.
    [[nodiscard]] glm::vec3 shoulders() const {
        const std::vector<Arm>& arms = actor().description().body.arms;
        const bool has_shoulder = !arms.empty() && arms.front().shoulder != no_joint;
        return up_axis *
               (has_shoulder ? actor().model_pose[arms.front().shoulder].translation().y : 0.8f * actor().height());
    }

    [[nodiscard]] Subject subject() const override {
        Subject figure = Scene::subject();
        figure.centre.y += 0.05f * figure.height;
        figure.height *= 1.1f;
        return figure;
    }

    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = -0.8f}; }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        return {{"Aim to the left", fmt::format("{:.0f} degrees", actor().get("aim_yaw"))},
                {"Aim upward", fmt::format("{:.0f} degrees", actor().get("aim_pitch"))}};
    }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override {
        std::vector<KeyHint> keys = Walker::keys();
        keys.insert(keys.end(), {{"E", "wave"}, {"F", "aim"}});
        if (actor().character.find_parameter("crouch")) keys.push_back({"C", "crouch"});
        return keys;
    }

    Walker walker_;
    Croucher croucher_;
};

}  // namespace

std::unique_ptr<Scene> scenes::layers(const SceneOptions& /*options*/) {
    return std::make_unique<Layers>();
}

}  // namespace sinew
