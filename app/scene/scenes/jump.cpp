#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "app/scene/controllers/croucher.h"
#include "app/scene/controllers/jumper.h"
#include "app/scene/controllers/steering.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

struct Style {
    const char* title;
    TransitionKind kind;
    bool has_transitional_states;
    float place;  ///< In the row, from its middle.
};

constexpr std::array<Style, 5> styles{{{"Transitional states", TransitionKind::smooth, true, 2.0f},
                                       {"Inertialization", TransitionKind::inertial, false, 1.0f},
                                       {"Frozen fade", TransitionKind::frozen, false, 0.0f},
                                       {"Smooth fade", TransitionKind::smooth, false, -1.0f},
                                       {"Cut", TransitionKind::cut, false, -2.0f}}};

/// The character with every role that the scene plays filled, if it can be.
Description able_to_jump(const Project& project) {
    CharacterFile edited = project.authored;
    std::vector<Role> roles{{"run", project.resolved.role("run")},
                            {"crouch_idle", own_or_default_clip(project, edited, "crouch_idle")}};
    for (const char* role : {"idle", "walk", "jump_start", "jump_air", "jump_land"})
        roles.push_back({role, needed_clip(project, edited, role)});
    Description description = rebuild(project, edited).character.description();
    description.roles = std::move(roles);
    return description;
}

NodeSpec gait_state(const Description& able) {
    NodeSpec gait{.name = "move",
                  .settings = BlendNodeSpec{.x = {.parameter = "speed", .smoothing = 0.4f}, .by_velocity = true},
                  .children = {natural_node(able, able.role("walk")->name)}};
    const Clip* run = able.role("run");
    if (run && run != able.role("walk")) gait.children.push_back(natural_node(able, run->name));
    return gait;
}

NodeSpec machine_for(const Style& style, const Description& able, float duration, Curve curve) {
    NodeSpec machine{.settings = MachineNodeSpec{},
                     .children = {{.name = "idle", .settings = ClipNodeSpec{.clip = able.role("idle")->name}},
                                  gait_state(able),
                                  {.name = "air", .settings = ClipNodeSpec{.clip = able.role("jump_air")->name}}}};
    const auto link = [&](const char* from, const char* to, std::vector<ConditionSpec> when) -> TransitionSpec& {
        machine.transitions().push_back({.from = from,
                                         .to = to,
                                         .when = std::move(when),
                                         .kind = style.kind,
                                         .duration = duration,
                                         .curve = curve});
        return machine.transitions().back();
    };
    const ConditionSpec moving{"speed", Comparison::greater, 0.0f};
    const ConditionSpec still{"speed", Comparison::at_most, 0.0f};
    const ConditionSpec landed{"jumping", Comparison::off};

    link("*", "air", {{"grounded", Comparison::off}}).priority = 1;
    link("idle", "move", {moving});
    link("move", "idle", {still});
    link("air", "move", {landed, moving});
    link("air", "idle", {landed, still});
    if (style.has_transitional_states) {
        constexpr float brief = 0.08f;  // These clips are the transition, so little fading is needed.
        machine.transitions().back().via = "land";
        machine.transitions().back().duration = brief;
        machine.children.push_back(
            {.name = "take_off", .settings = ClipNodeSpec{.clip = able.role("jump_start")->name, .loops = 1}});
        machine.children.push_back(
            {.name = "land", .settings = ClipNodeSpec{.clip = able.role("jump_land")->name, .loops = 1}});
        link("land", "move", {moving});
        for (const char* from : {"idle", "land"}) {
            TransitionSpec& leap = link(from, "air", {{"jump"}});
            leap.via = "take_off";
            leap.duration = brief;
        }
    }
    if (const Clip* crouch = able.role("crouch_idle")) {
        machine.children.push_back({.name = "crouch", .settings = ClipNodeSpec{.clip = crouch->name}});
        link("idle", "crouch", {{"crouch"}});
        link("crouch", "idle", {{"crouch", Comparison::off}});
    }
    return machine;
}

/// Five characters under one controller, each changing state in its own way.
class Jump final : public SceneOf<Jump> {
    void set_up(const Project& project) override {
        able_ = std::make_shared<const Description>(able_to_jump(project));
        speeds_ = able_->gait_speeds();
        jumpers_.front().fit(*able_);
        const float height = jumpers_.front().height;
        add_control({.kind = Control::Kind::button, .name = "leap", .label = "Jump", .key = "J"});
        add_control({.name = "height",
                     .label = "Height",
                     .value = height,
                     .range = {0.3f * height, 2.0f * height},
                     .unit = "m"});
        add_control({.name = "duration", .label = "Transition", .value = 0.25f, .range = {0.02f, 1.0f}, .unit = "s"});
        const auto curves = enum_names(Curve{});
        add_control({.kind = Control::Kind::choice,
                     .name = "curve",
                     .label = "Curve",
                     .value = static_cast<float>(Curve::ease_in_out),
                     .choices = {curves.begin(), curves.end()}});
        respawn();
    }

    void respawn() {
        duration_ = value("duration");
        curve_ = value("curve");
        Description description = *able_;
        const float spacing = 0.8f * description.body.height;
        description.graph = {.parameters = {{.name = "speed", .range = {0.0f, speeds_.run}},
                                            {.name = "jump", .kind = ParameterKind::trigger},
                                            {.name = "grounded", .kind = ParameterKind::flag, .initial = 1.0f},
                                            {.name = "jumping", .kind = ParameterKind::flag},
                                            {.name = "crouch", .kind = ParameterKind::flag}}};
        for (std::size_t index = 0; index < styles.size(); ++index) {
            const auto curve = static_cast<Curve>(std::lround(curve_));
            description.graph.layers = {{.name = "base", .root = machine_for(styles[index], *able_, duration_, curve)}};
            spawn(index, make_character(description), {spacing * styles[index].place * left_axis});
            jumpers_[index].wind_up = jumpers_.front().wind_up;
        }
    }

    void steer(const Input& input, float seconds) override {
        if (value("duration") != duration_ || value("curve") != curve_) respawn();
        is_demonstrating_ = is_demonstrating_ && input.keys.empty() && !pressed("leap");
        const bool jumps =
            is_demonstrating_ ? std::fmod(time() + 1e-6, 3.0) >= 1.0 : Jumper::is_asked(input) || pressed("leap");
        const float wished = wished_move(input).y > 0.0f ? wished_speed(input, speeds_) : 0.0f;

        for (std::size_t index = 0; index < styles.size(); ++index) {
            Actor& each = actor(index);
            Jumper& jumper = jumpers_[index];
            each.set("speed", input.value("speed", wished));
            crouchers_[index].steer(each, input);
            if (each.get("crouch") > 0.5f) each.set("speed", 0.0f);
            if (!jumper.is_flying()) jumper.height = value("height");
            jumper.steer(each, jumps, seconds);
            each.set("jumping", jumper.is_jumping() ? 1.0f : 0.0f);

            // Each kind starts and stops over its own distance. They regain the row in the air, where no foot can
            // slide.
            const float behind = actor().position().z - each.position().z;
            if (jumper.is_flying()) each.move(-behind * std::expm1(-4.0f * seconds) * forward_axis);
        }
    }

    void animate(double seconds) override {
        for (std::size_t index = 0; index < styles.size(); ++index) {
            update(actor(index), seconds);
            jumpers_[index].keep_momentum(actor(index), static_cast<float>(seconds));
            evaluate(actor(index));
        }
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        for (std::size_t index = 0; index < styles.size(); ++index) {
            list.labels.push_back({actor(index).position() + caption_height(*able_) * up_axis,
                                   fmt::format("{}\n{}", styles[index].title, actor(index).instance.state())});
        }
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        return {{"Above the floor", fmt::format("{:.2f} m", actor().position().y)},
                {"Time in the air", fmt::format("{:.2f} s", jumpers_.front().flight_seconds())}};
    }

    [[nodiscard]] Subject subject() const override {
        Subject row = all_actors();
        row.centre.y = 0.65f * actor().height();
        row.height = 1.3f * actor().height();
        return row;
    }

    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.22f, .pitch = 0.12f}; }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override {
        return {{"J", "jump"}, {"W", "walk"}, {"Shift+W", "run"}, {"C", "crouch"}};
    }

    std::shared_ptr<const Description> able_;
    GaitSpeeds speeds_;
    std::array<Jumper, styles.size()> jumpers_;
    std::array<Croucher, styles.size()> crouchers_;
    float duration_ = 0.0f;
    float curve_ = 0.0f;
    bool is_demonstrating_ = true;  ///< It jumps by itself until a key is pressed.
};

}  // namespace

std::unique_ptr<Scene> scenes::jump(const SceneOptions& /*options*/) {
    return std::make_unique<Jump>();
}

}  // namespace sinew
