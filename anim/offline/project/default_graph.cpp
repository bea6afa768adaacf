#include "project/default_graph.h"
#include "analysis/analysis.h"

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

std::string mirrored_name(const std::string& clip) {
    return clip + " (mirrored)";
}

std::string reversed_name(const std::string& clip) {
    return clip + " (reversed)";
}

float speed_of(const Clip* clip) {
    return clip == nullptr ? 0.0f : clip->speed();
}

bool can_strafe(const Description& description) {
    return description.travels(description.role("walk")) &&
           std::any_of(sideways_roles.begin(), sideways_roles.begin() + 4,
                       [&description](const char* role) { return description.travels(description.role(role)); });
}

NodeSpec once(const Clip& clip) {
    return {.settings = ClipNodeSpec{.clip = clip.name, .loops = clip.loops ? std::optional(1) : std::nullopt}};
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
    explicit GraphBuilder(const Description& description)
        : description_(description), speeds_(description.gait_speeds()) {}

    GraphSpec build() && {
        graph_.parameters.push_back({.name = "speed", .range = {0.0f, std::max(two_digits(1.3f * speeds_.run), 0.1f)}});
        if (description_.clips.empty()) return std::move(graph_);
        if (speeds_.walk > 0.0f) {
            add_gaits();
            add_strafe();
            add_crouch();
            add_jump();
        } else {
            const Clip* idle = description_.role("idle");
            add_state(
                "idle",
                looped(idle != nullptr || description_.clips[0].is_additive() ? idle : description_.clips.data()));
            add_hop(idle);
        }
        graph_.layers.push_back({.name = "base", .root = std::move(machine_)});
        return std::move(graph_);
    }

private:
    [[nodiscard]] NodeSpec looped(const Clip* clip) const {
        if (clip == nullptr) return {.settings = EmptyNodeSpec{}};
        return {.settings = ClipNodeSpec{.clip = clip->name,
                                         .rate = {.value = clip->natural_rate},
                                         .loops = clip->loops ? std::nullopt : std::optional(0)}};
    }

    [[nodiscard]] NodeSpec speed_blend(const std::vector<const Clip*>& clips) const {
        NodeSpec blend{.settings = BlendNodeSpec{.x = smoothly("speed"), .by_velocity = true}};
        for (const Clip* clip : clips) blend.children.push_back(looped(clip));
        return blend;
    }

    void add_state(const char* name, NodeSpec node) {
        node.name = name;
        machine_.children.push_back(std::move(node));
    }

    TransitionSpec& link(const char* from, const char* to, std::vector<ConditionSpec> when, float duration) {
        machine_.transitions().push_back({.from = from, .to = to, .when = std::move(when), .duration = duration});
        return machine_.transitions().back();
    }

    [[nodiscard]] ConditionSpec moving(Comparison comparison = Comparison::greater) const {
        return {"speed", comparison, two_digits(0.05f * speeds_.walk)};
    }

    [[nodiscard]] ConditionSpec running(Comparison comparison = Comparison::greater) const {
        return {"speed", comparison, two_digits(0.5f * (speeds_.walk + speeds_.run))};
    }

    /// The blend of every gait, or `own` alone if they do not rise in speed.
    [[nodiscard]] NodeSpec gait_blend(const Clip* own) const {
        if (!description_.travels(own)) return looped(own);
        std::vector<const Clip*> gaits;
        for (const Clip* clip : {description_.role("walk"), description_.role("jog"), description_.role("run")}) {
            const bool is_last = clip == description_.role("run");
            const bool fits_below = is_last || speed_of(clip) * clearly_faster < speed_of(description_.role("run"));
            const bool fits_above = gaits.empty() || speed_of(clip) > clearly_faster * speed_of(gaits.back());
            if (description_.travels(clip) && fits_below && fits_above) gaits.push_back(clip);
        }
        return speed_blend(std::ranges::count(gaits, own) > 0 ? gaits : std::vector{own});
    }

    void add_gaits() {
        const Clip* walk = description_.role("walk");
        const Clip* run = description_.role("run");
        add_state("idle", looped(description_.role("idle")));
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
        const Clip* walk = description_.role("walk");
        const Clip* back = description_.role("walk_back");
        std::vector<const Clip*> clips{walk, description_.role("run"),
                                       back != nullptr ? back : description_.find_clip(reversed_name(walk->name)),
                                       description_.role("run_back")};
        for (std::size_t side = 0; side < sideways_roles.size(); ++side) {
            const Clip* own = description_.role(sideways_roles[side]);
            const Clip* other = description_.role(sideways_roles[side ^ 1]);
            clips.push_back(own != nullptr || other == nullptr ? own
                                                               : description_.find_clip(mirrored_name(other->name)));
        }
        return clips;
    }

    void add_strafe() {
        if (!can_strafe(description_)) return;
        NodeSpec blend{.settings = BlendNodeSpec{.shape = BlendNodeSpec::Shape::plane,
                                                 .x = smoothly("velocity_x"),
                                                 .y = smoothly("velocity_z"),
                                                 .by_velocity = true}};
        blend.children.push_back(looped(description_.role("idle")));
        std::vector<glm::vec2> taken;
        for (const Clip* clip : directional_clips()) {
            const auto is_near = [clip](const glm::vec2& point) {
                return glm::distance(point, clip->velocity()) < 0.1f * glm::length(clip->velocity());
            };
            if (!description_.travels(clip) || std::ranges::any_of(taken, is_near)) continue;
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
        const Clip* still = description_.role("crouch_idle");
        const Clip* walk = description_.role("crouch_walk");
        if (still == nullptr) return;
        add_state("crouch", description_.travels(walk) && !description_.travels(still) ? speed_blend({still, walk})
                                                                                       : looped(still));
        graph_.parameters.push_back({.name = "crouch", .kind = ParameterKind::flag});
        std::vector when{on("crouch")};
        if (description_.role("jump_air") != nullptr) when.push_back(on("grounded"));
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
        const Clip* air = description_.role("jump_air");
        const Clip* whole = description_.role("jump");
        if (air == nullptr && whole == nullptr) return;
        graph_.parameters.push_back({.name = "jump", .kind = ParameterKind::trigger});
        std::vector when{on("jump")};
        if (description_.role("crouch_idle") != nullptr) when.push_back(off("crouch"));
        if (air != nullptr) return add_jump_in_parts(*air, std::move(when));
        add_state("jump", once(*whole));
        link("*", "jump", std::move(when), 0.15f).priority = 3;
        recover_from("jump", 0.75f);
    }

    /// For a character that has no gait, such as a frog.
    void add_hop(const Clip* idle) {
        const Clip* jump = description_.role("jump");
        if (idle == nullptr || jump == nullptr || jump == idle) return;
        graph_.parameters.push_back({.name = "jump", .kind = ParameterKind::trigger});
        add_state("jump", once(*jump));
        link("idle", "jump", {on("jump")}, 0.15f);
        link("jump", "idle", {}, 0.3f).exit_time = 0.85f;
    }

    void add_jump_in_parts(const Clip& air, std::vector<ConditionSpec> when) {
        graph_.parameters.push_back({.name = "grounded", .kind = ParameterKind::flag, .initial = 1.0f});
        if (const Clip* start = description_.role("jump_start")) {
            add_state("jump_start", once(*start));
            when.push_back(on("grounded"));
            when.push_back(moving(Comparison::at_most));
            // The take-off is made standing. A jump on the move leaves from the stride, or its feet would skid.
            link("idle", "jump_start", when, 0.15f).priority = 3;
            if (can_strafe(description_)) link("strafe", "jump_start", when, 0.15f).priority = 3;
            if (description_.role("jump_land") != nullptr) link("jump_land", "jump_start", when, 0.15f).priority = 3;
            link("jump_start", "jump_air", {}, 0.15f).exit_time = 1.0f;
        }
        add_state("jump_air", clip_node(air.name));
        link("*", "jump_air", {off("grounded")}, 0.2f).priority = 3;
        // A landing on the move goes straight on.
        link("jump_air", "run", {on("grounded"), running()}, 0.15f);
        link("jump_air", "walk", {on("grounded"), moving()}, 0.15f);
        const Clip* land = description_.role("jump_land");
        link("jump_air", land != nullptr ? "jump_land" : "idle", {on("grounded")}, land != nullptr ? 0.1f : 0.25f);
        if (land == nullptr) return;
        add_state("jump_land", once(*land));
        recover_from("jump_land", 0.25f);
    }

    const Description& description_;
    GaitSpeeds speeds_;
    GraphSpec graph_;
    NodeSpec machine_{.settings = MachineNodeSpec{}};
};

}  // namespace

void add_stand_ins(const Analysis& analysis, CharacterFile& resolved) {
    // A clip that the file makes has not been measured, and is taken at its word.
    const auto travels = [&](const char* role) {
        const int clip = analysis.find_clip(resolved.role(role));
        if (clip < 0) return !resolved.role(role).empty();
        const ClipFacts& facts = analysis.clips[clip].facts;
        return facts.speed * facts.natural_rate > 0.02f * analysis.body.height;
    };
    if (!travels("walk") || std::none_of(sideways_roles.begin(), sideways_roles.begin() + 4, travels)) return;
    for (std::size_t side = 0; side < sideways_roles.size(); ++side) {
        if (!resolved.role(sideways_roles[side]).empty() || !travels(sideways_roles[side ^ 1])) continue;
        const std::string other = resolved.role(sideways_roles[side ^ 1]);
        ClipSpec& mirrored = resolved.edit_clip(mirrored_name(other));
        mirrored.from = other;
        mirrored.mirror = true;
    }
    if (!resolved.role("walk_back").empty()) return;
    ClipSpec& reversed = resolved.edit_clip(reversed_name(resolved.role("walk")));
    reversed.from = resolved.role("walk");
    reversed.reverse = true;
}

GraphSpec default_graph(const Description& description) {
    return GraphBuilder(description).build();
}

void install_base_layer(GraphSpec made, GraphSpec& graph) {
    const auto defaults = std::ssize(made.parameters);
    // The default ones come first, whichever of them the user has set.
    for (ParameterSpec& own : graph.parameters) {
        const auto same = std::ranges::find(made.parameters.begin(), made.parameters.begin() + defaults, own.name,
                                            &ParameterSpec::name);
        (same == made.parameters.begin() + defaults ? made.parameters.emplace_back() : *same) = std::move(own);
    }
    graph.parameters = std::move(made.parameters);
    if (made.layers.empty()) return;
    LayerSpec& base = graph.layers.empty() ? graph.layers.emplace_back() : graph.layers.front();
    // An equal layer may have line numbers and comments to keep.
    if (base != made.layers.front()) base = std::move(made.layers.front());
}

bool lacks_base_layer(const GraphSpec& graph) {
    return graph.layers.empty() || graph.layers.front().root == NodeSpec();
}

}  // namespace sinew
