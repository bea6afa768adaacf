#include "project/default_graph.h"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace sinew {
namespace {

/// Each left one comes just before its mirror image.
constexpr std::array sideways_roles{"strafe_left",    "strafe_right",    "run_left",          "run_right",
                                    "walk_back_left", "walk_back_right", "walk_forward_left", "walk_forward_right"};

constexpr float clearly_faster = 1.1f;
constexpr float input_smoothing = 0.25f;

float two_digits(float value) {
    if (!(value > 0.0f)) return 0.0f;
    const double scale = std::pow(10.0, 1.0 - std::floor(std::log10(value)));
    return static_cast<float>(std::round(value * scale) / scale);
}

std::string mirrored_name(const Clip& clip) {
    return clip.name + " (mirrored)";
}

std::string reversed_name(const Clip& clip) {
    return clip.name + " (reversed)";
}

bool can_strafe(const Cast& cast) {
    return cast.travels(cast.role("walk")) &&
           std::any_of(sideways_roles.begin(), sideways_roles.begin() + 4,
                       [&cast](const char* role) { return cast.travels(cast.role(role)); });
}

NodeSpec once(const Clip& clip) {
    return {.clip = clip.name, .loops = clip.loops ? std::optional(1) : std::nullopt};
}

InputSpec smoothly(const char* parameter) {
    return {.parameter = parameter, .smoothing = input_smoothing};
}

ConditionSpec on(const char* flag) {
    return {flag, Comparison::on};
}

ConditionSpec off(const char* flag) {
    return {flag, Comparison::off};
}

class GraphBuilder {
public:
    explicit GraphBuilder(const Cast& cast) : cast_(cast), speeds_(cast.gait_speeds()) {}

    GraphSpec build() && {
        graph_.parameters.push_back({.name = "speed", .range = {0.0f, std::max(two_digits(1.3f * speeds_.run), 0.1f)}});
        if (cast_.clips.empty()) return std::move(graph_);
        if (speeds_.walk > 0.0f) {
            add_gaits();
            add_strafe();
            add_crouch();
            add_jump();
        } else {
            const Clip* idle = cast_.role("idle");
            add_state("idle", looped(idle != nullptr || cast_.clips[0].is_additive() ? idle : cast_.clips.data()));
        }
        graph_.layers.push_back({.name = "base", .root = std::move(machine_)});
        return std::move(graph_);
    }

private:
    [[nodiscard]] NodeSpec looped(const Clip* clip) const {
        if (clip == nullptr) return {.kind = NodeKind::empty};
        return {.clip = clip->name,
                .rate = {.value = cast_.rate(*clip)},
                .loops = clip->loops ? std::nullopt : std::optional(0)};
    }

    [[nodiscard]] NodeSpec speed_blend(const std::vector<const Clip*>& clips) const {
        NodeSpec blend{.kind = NodeKind::blend1d, .x = smoothly("speed"), .by_velocity = true};
        for (const Clip* clip : clips) blend.children.push_back(looped(clip));
        return blend;
    }

    void add_state(const char* name, NodeSpec node) {
        node.name = name;
        machine_.children.push_back(std::move(node));
    }

    TransitionSpec& link(const char* from, const char* to, std::vector<ConditionSpec> when, float duration) {
        machine_.transitions.push_back({.from = from, .to = to, .when = std::move(when), .duration = duration});
        return machine_.transitions.back();
    }

    [[nodiscard]] ConditionSpec moving(Comparison comparison = Comparison::greater) const {
        return {"speed", comparison, two_digits(0.05f * speeds_.walk)};
    }

    [[nodiscard]] ConditionSpec running(Comparison comparison = Comparison::greater) const {
        return {"speed", comparison, two_digits(0.5f * (speeds_.walk + speeds_.run))};
    }

    /// The blend of every gait, or `own` alone if they do not rise in speed.
    [[nodiscard]] NodeSpec gait_blend(const Clip* own) const {
        if (!cast_.travels(own)) return looped(own);
        std::vector<const Clip*> gaits;
        for (const Clip* clip : {cast_.role("walk"), cast_.role("jog"), cast_.role("run")}) {
            const bool is_last = clip == cast_.role("run");
            const bool fits_below = is_last || cast_.speed(clip) * clearly_faster < cast_.speed(cast_.role("run"));
            const bool fits_above = gaits.empty() || cast_.speed(clip) > clearly_faster * cast_.speed(gaits.back());
            if (cast_.travels(clip) && fits_below && fits_above) gaits.push_back(clip);
        }
        return speed_blend(std::ranges::count(gaits, own) > 0 ? gaits : std::vector{own});
    }

    void add_gaits() {
        const Clip* walk = cast_.role("walk");
        const Clip* run = cast_.role("run");
        add_state("idle", looped(cast_.role("idle")));
        add_state("walk", gait_blend(walk != nullptr ? walk : run));
        add_state("run", gait_blend(run != nullptr ? run : walk));
        link("idle", "walk", {moving(), running(Comparison::at_most)}, 0.3f);
        link("idle", "run", {running()}, 0.35f);
        link("walk", "idle", {moving(Comparison::at_most)}, 0.3f);
        link("walk", "run", {running()}, 0.4f);
        link("run", "walk", {moving(), running(Comparison::at_most)}, 0.4f);
        link("run", "idle", {moving(Comparison::at_most)}, 0.45f);
    }

    [[nodiscard]] std::vector<const Clip*> directional_clips() const {
        const Clip* walk = cast_.role("walk");
        const Clip* back = cast_.role("walk_back");
        std::vector<const Clip*> clips{walk, cast_.role("run"),
                                       back != nullptr ? back : cast_.named(reversed_name(*walk)),
                                       cast_.role("run_back")};
        for (std::size_t side = 0; side < sideways_roles.size(); ++side) {
            const Clip* own = cast_.role(sideways_roles[side]);
            const Clip* other = cast_.role(sideways_roles[side ^ 1]);
            clips.push_back(own != nullptr || other == nullptr ? own : cast_.named(mirrored_name(*other)));
        }
        return clips;
    }

    void add_strafe() {
        if (!can_strafe(cast_)) return;
        NodeSpec blend{
            .kind = NodeKind::blend2d, .x = smoothly("velocity_x"), .y = smoothly("velocity_z"), .by_velocity = true};
        blend.children.push_back(looped(cast_.role("idle")));
        std::vector<glm::vec2> taken;
        for (const Clip* clip : directional_clips()) {
            const auto is_near = [clip](const glm::vec2& point) {
                return glm::distance(point, clip->velocity()) < 0.1f * glm::length(clip->velocity());
            };
            if (!cast_.travels(clip) || std::ranges::any_of(taken, is_near)) continue;
            taken.push_back(clip->velocity());
            blend.children.push_back(looped(clip));
        }
        add_state("strafe", std::move(blend));

        const float most = two_digits(speeds_.run);
        graph_.parameters.push_back({.name = "targeted", .kind = ParameterKind::flag});
        for (const char* axis : {"velocity_x", "velocity_z"})
            graph_.parameters.push_back({.name = axis, .range = {-most, most}});
        for (const char* from : {"idle", "walk", "run"}) link(from, "strafe", {on("targeted")}, 0.3f).priority = 1;
        link("strafe", "idle", {off("targeted")}, 0.3f);
    }

    void add_crouch() {
        const Clip* still = cast_.role("crouch_idle");
        const Clip* walk = cast_.role("crouch_walk");
        if (still == nullptr) return;
        add_state("crouch", cast_.travels(walk) && !cast_.travels(still) ? speed_blend({still, walk}) : looped(still));
        graph_.parameters.push_back({.name = "crouch", .kind = ParameterKind::flag});
        std::vector when{on("crouch")};
        if (cast_.role("jump_air") != nullptr) when.push_back(on("grounded"));
        link("run", "crouch", when, 0.55f).priority = 2;  // It takes a few steps to slow down.
        link("*", "crouch", std::move(when), 0.35f).priority = 2;
        link("crouch", "idle", {off("crouch")}, 0.35f);
    }

    /// Back to the gaits, sooner if the player is on the move. Walk hands on to run if need be.
    void recover_from(const char* state, float exit_when_moving) {
        link(state, "walk", {moving()}, 0.3f).exit_time = exit_when_moving;
        link(state, "idle", {}, 0.3f).exit_time = 0.85f;
    }

    void add_jump() {
        const Clip* air = cast_.role("jump_air");
        const Clip* whole = cast_.role("jump");
        if (air == nullptr && whole == nullptr) return;
        graph_.parameters.push_back({.name = "jump", .kind = ParameterKind::trigger});
        std::vector when{on("jump")};
        if (cast_.role("crouch_idle") != nullptr) when.push_back(off("crouch"));
        if (air != nullptr) return add_jump_in_parts(*air, std::move(when));
        add_state("jump", once(*whole));
        link("*", "jump", std::move(when), 0.15f).priority = 3;
        recover_from("jump", 0.75f);
    }

    void add_jump_in_parts(const Clip& air, std::vector<ConditionSpec> when) {
        graph_.parameters.push_back({.name = "grounded", .kind = ParameterKind::flag, .initial = 1.0f});
        if (const Clip* start = cast_.role("jump_start")) {
            add_state("jump_start", once(*start));
            when.push_back(on("grounded"));
            when.push_back(moving(Comparison::at_most));
            // The take-off is made standing. A jump on the move leaves from the stride, or its feet would skid.
            link("idle", "jump_start", when, 0.15f).priority = 3;
            if (can_strafe(cast_)) link("strafe", "jump_start", when, 0.15f).priority = 3;
            if (cast_.role("jump_land") != nullptr) link("jump_land", "jump_start", when, 0.15f).priority = 3;
            link("jump_start", "jump_air", {}, 0.15f).exit_time = 1.0f;
        }
        add_state("jump_air", {.clip = air.name});
        link("*", "jump_air", {off("grounded")}, 0.2f).priority = 3;
        // A landing on the move goes straight on.
        link("jump_air", "run", {on("grounded"), running()}, 0.15f);
        link("jump_air", "walk", {on("grounded"), moving()}, 0.15f);
        const Clip* land = cast_.role("jump_land");
        link("jump_air", land != nullptr ? "jump_land" : "idle", {on("grounded")}, land != nullptr ? 0.1f : 0.25f);
        if (land == nullptr) return;
        add_state("jump_land", once(*land));
        recover_from("jump_land", 0.25f);
    }

    const Cast& cast_;
    GaitSpeeds speeds_;
    GraphSpec graph_;
    NodeSpec machine_{.kind = NodeKind::machine};
};

}  // namespace

CharacterFile with_stand_ins(const Cast& cast) {
    CharacterFile document = cast.document;
    if (!can_strafe(cast)) return document;
    for (std::size_t side = 0; side < sideways_roles.size(); ++side) {
        const Clip* other = cast.role(sideways_roles[side ^ 1]);
        if (cast.role(sideways_roles[side]) != nullptr || !cast.travels(other)) continue;
        ClipSpec& mirrored = document.edit_clip(mirrored_name(*other));
        mirrored.from = other->name;
        mirrored.mirror = true;
    }
    if (cast.role("walk_back") != nullptr) return document;
    ClipSpec& reversed = document.edit_clip(reversed_name(*cast.role("walk")));
    reversed.from = cast.role("walk")->name;
    reversed.reverse = true;
    return document;
}

GraphSpec default_graph(const Cast& cast) {
    return GraphBuilder(cast).build();
}

void install_base_layer(GraphSpec made, GraphSpec& graph) {
    for (ParameterSpec& parameter : made.parameters) {
        if (std::ranges::count(graph.parameters, parameter.name, &ParameterSpec::name) == 0) {
            graph.parameters.push_back(std::move(parameter));
        }
    }
    if (made.layers.empty()) return;
    LayerSpec& base = graph.layers.empty() ? graph.layers.emplace_back() : graph.layers.front();
    // An equal layer may have line numbers and comments to keep.
    if (base != made.layers.front()) base = std::move(made.layers.front());
}

bool lacks_base_layer(const GraphSpec& graph) {
    return graph.layers.empty() || graph.layers.front().root == NodeSpec();
}

}  // namespace sinew
