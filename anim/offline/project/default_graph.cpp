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

constexpr std::array sided_manoeuvres{"walk_stop", "run_stop", "walk_pivot", "run_pivot", "turn", "turn_around"};

constexpr float clearly_faster = 1.1f;
constexpr float input_smoothing = 0.25f;
constexpr float stride_smoothing = 0.45f;  // Seconds; about a step.
constexpr float closing_step = 0.06f;      // Strides after a foot-down at which the other foot sets off to join it.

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

/// Warping needs knees to bend.
bool can_warp(const Description& description) {
    const std::vector<Leg>& legs = description.body.legs;
    return legs.size() >= 2 && std::ranges::none_of(legs, [](const Leg& leg) { return leg.knee == no_joint; });
}

/// The shares of a jump clip at which it leaves the floor and comes down.
glm::vec2 flight_of(const Clip& jump, float hip_height) {
    const std::vector<FootworkKey>& keys = jump.footwork;
    const auto clearance = [](const FootworkKey& key) { return std::min(key.left.y, key.right.y); };
    if (keys.size() < 3) return {0.0f, 0.75f};
    const float floor = clearance(std::ranges::min(keys, {}, clearance));
    const auto top = std::ranges::max_element(keys, {}, clearance);
    if (clearance(*top) < floor + 0.12f * hip_height) return {0.0f, 0.75f};
    const auto is_down = [&](const FootworkKey& key) { return clearance(key) < floor + 0.08f * hip_height; };
    const auto leaves = std::find_if(std::make_reverse_iterator(top), keys.rend(), is_down).base() - keys.begin();
    const auto lands = std::find_if(top, keys.end(), is_down) - keys.begin();
    return glm::min(glm::vec2(leaves, lands) / static_cast<float>(keys.size() - 1), 1.0f);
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
    [[nodiscard]] NodeSpec looped(const Clip* clip, float direction = 1.0f) const {
        if (clip == nullptr) return {.settings = EmptyNodeSpec{}};
        return {.settings = ClipNodeSpec{.clip = clip->name,
                                         .rate = {.value = direction * clip->natural_rate},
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

    [[nodiscard]] bool has_state(const char* name) const {
        return std::ranges::count(machine_.children, name, &NodeSpec::name) > 0;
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
        return warped(speed_blend(std::ranges::count(gaits, own) > 0 ? gaits : std::vector{own}), Warping::stride);
    }

    /// A blend of gaits that warps, if this body can, with the idle to calm its slow steps.
    [[nodiscard]] NodeSpec warped(NodeSpec blend, Warping warp) const {
        if (!can_warp(description_)) return blend;
        BlendNodeSpec& settings = *blend.as<BlendNodeSpec>();
        settings.warp = warp;
        settings.x.smoothing = stride_smoothing;
        if (warp == Warping::direction)
            std::tie(settings.x, settings.y) = std::pair(smoothly("velocity_x"), smoothly("velocity_z"));
        const Clip* idle = description_.role("idle");
        if (idle && !description_.travels(idle) && idle->foot_downs.empty())
            blend.children.insert(blend.children.begin(), looped(idle));
        return blend;
    }

    /// The clip of a role, or else the mirror image of the other side's.
    [[nodiscard]] const Clip* sided_clip(const std::string& role, const std::string& other_role) const {
        const Clip* own = description_.role(role);
        const Clip* other = description_.role(other_role);
        return own != nullptr || other == nullptr ? own : description_.find_clip(mirrored_name(other->name));
    }

    /// `loop`, led into by whichever of these manoeuvres there are clips for.
    [[nodiscard]] NodeSpec led_in(NodeSpec loop, std::initializer_list<std::string> manoeuvres) {
        NodeSpec node{.settings = ManoeuvreNodeSpec{.speed = {"speed"}, .turn = {"turn"}, .distance = {"distance"}}};
        for (const std::string& name : manoeuvres) {
            for (const Clip* clip : {description_.role(name), sided_clip(name + "_left", name + "_right"),
                                     sided_clip(name + "_right", name + "_left")}) {
                if (clip != nullptr) node.children.push_back(once(*clip));
            }
        }
        if (node.children.empty()) return loop;
        node.children.insert(node.children.begin(), std::move(loop));
        if (std::ranges::count(graph_.parameters, "turn", &ParameterSpec::name) == 0) {
            graph_.parameters.push_back({.name = "turn", .range = {-180.0f, 180.0f}});
            graph_.parameters.push_back({.name = "distance", .range = {0.0f, two_digits(speeds_.run)}});
        }
        return node;
    }

    /// With no clip for it, a stop waits for a foot to land, and fades out over the step that closes up to that foot.
    void add_stop(const char* gait, const Clip* clip, float strides, float plain_seconds) {
        const std::string role = std::string(gait) + "_stop";
        if (sided_clip(role + "_left", role + "_right") != nullptr) {
            link(gait, "idle", {moving(Comparison::at_most)}, 0.2f);
        } else if (!can_warp(description_) || !description_.travels(clip) || clip->foot_downs.empty()) {
            link(gait, "idle", {moving(Comparison::at_most)}, plain_seconds);
        } else {
            const float period =
                2.0f * clip->duration / (clip->natural_rate * static_cast<float>(clip->foot_downs.size()));
            for (const float foot_down : {0.0f, 0.5f}) {
                link(gait, "idle", {moving(Comparison::at_most)},
                     two_digits(std::clamp(strides * period, 0.25f, 0.55f)))
                    .exit_time = foot_down + closing_step;
            }
        }
    }

    void add_gaits() {
        const Clip* walk = description_.role(description_.role("walk") != nullptr ? "walk" : "run");
        const Clip* run = description_.role(description_.role("run") != nullptr ? "run" : "walk");
        add_state("idle", led_in(looped(description_.role("idle")), {"walk_stop", "run_stop", "turn", "turn_around"}));
        add_state("walk", led_in(gait_blend(walk), {"walk_start", "walk_pivot"}));
        add_state("run", led_in(gait_blend(run), {"run_start", "run_pivot"}));
        link("idle", "walk", {moving(), running(Comparison::at_most)}, description_.role("walk_start") ? 0.2f : 0.3f);
        link("idle", "run", {running()}, description_.role("run_start") ? 0.2f : 0.45f);
        add_stop("walk", walk, 0.42f, 0.3f);
        link("walk", "run", {running()}, 0.4f);
        link("run", "walk", {moving(), running(Comparison::at_most)}, 0.4f);
        add_stop("run", run, 0.7f, 0.45f);
    }

    [[nodiscard]] std::vector<const Clip*> directional_clips() const {
        const Clip* walk = description_.role("walk");
        const Clip* back = description_.role("walk_back");
        std::vector<const Clip*> clips{walk, description_.role("run"),
                                       back != nullptr ? back : description_.find_clip(reversed_name(walk->name)),
                                       description_.role("run_back")};
        for (std::size_t side = 0; side < sideways_roles.size(); ++side)
            clips.push_back(sided_clip(sideways_roles[side], sideways_roles[side ^ 1]));
        return clips;
    }

    /// Any way of going, from the loops that go forwards and backwards.
    [[nodiscard]] NodeSpec warped_directions() const {
        NodeSpec back = speed_blend({});
        for (const Clip* clip : {description_.role("walk_back"), description_.role("run_back")}) {
            if (description_.travels(clip)) back.children.push_back(looped(clip));
        }
        if (back.children.empty()) back.children.push_back(looped(description_.role("walk"), -1.0f));
        NodeSpec forward = gait_blend(description_.role("walk"));
        std::erase_if(forward.children, [this](const NodeSpec& child) {
            return !description_.travels(description_.find_clip(child.clip()));
        });
        NodeSpec machine{.settings = MachineNodeSpec{},
                         .children = {warped(forward, Warping::direction), warped(back, Warping::direction)}};
        machine.children[0].name = "forward";
        machine.children[1].name = "backward";
        const float clearly = moving().value;
        machine.transitions() = {{.from = "forward",
                                  .to = "backward",
                                  .when = {{"velocity_z", Comparison::less, -clearly}},
                                  .duration = 0.3f},
                                 {.from = "backward",
                                  .to = "forward",
                                  .when = {{"velocity_z", Comparison::greater, clearly}},
                                  .duration = 0.3f}};
        return machine;
    }

    [[nodiscard]] NodeSpec blended_directions() const {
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
        return blend;
    }

    void add_strafe() {
        const bool can_turn_legs = can_warp(description_) && description_.body.legs.size() == 2 &&
                                   description_.travels(description_.role("walk"));
        if (!can_strafe(description_) && !can_turn_legs) return;
        add_state("strafe", can_strafe(description_) ? blended_directions() : warped_directions());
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
        link("*", "jump", when, 0.15f).priority = 3;
        recover_from("jump", 0.75f);
        if (description_.travels(description_.role("walk"))) add_leap(*whole, std::move(when));
    }

    /// On the move, only the clip's flight plays, over a gait that goes on beneath.
    void add_leap(const Clip& jump, std::vector<ConditionSpec> when) {
        constexpr float fade = 0.15f;
        const glm::vec2 flight = flight_of(jump, description_.body.hip_height);
        const float lead = fade / std::max(jump.duration, fade);
        NodeSpec top = once(jump);
        top.as<ClipNodeSpec>()->phase = two_digits(std::max(flight.x - lead, 0.0f));
        add_state("leap", {.settings = OverlayNodeSpec{.amount = {.value = 0.8f}, .keeps_travel = true},
                           .children = {gait_blend(description_.role("walk")), top}});
        when.push_back(moving());
        for (const char* from : {"walk", "run"}) link(from, "leap", when, fade).priority = 4;
        const float landing = two_digits(std::max(flight.y - 0.5f * lead, flight.x));
        link("leap", "run", {running()}, fade).exit_time = landing;
        link("leap", "walk", {}, fade).exit_time = landing;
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
            if (has_state("strafe")) link("strafe", "jump_start", when, 0.15f).priority = 3;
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

std::string add_mirror_image(const std::string& clip, CharacterFile& resolved) {
    ClipSpec& mirrored = resolved.edit_clip(mirrored_name(clip));
    mirrored.from = clip;
    mirrored.mirror = true;
    return mirrored.name;
}

void add_stand_ins(const Analysis& analysis, CharacterFile& resolved) {
    // A clip that the file makes has not been measured, and is taken at its word.
    const auto travels = [&](const char* role) {
        const int clip = analysis.find_clip(resolved.role(role));
        if (clip < 0) return !resolved.role(role).empty();
        const ClipFacts& facts = analysis.clips[clip].facts;
        return facts.speed * facts.natural_rate > 0.02f * analysis.body.height;
    };
    const auto mirror = [&resolved](const std::string& role, const std::string& other_role) {
        const std::string other = resolved.role(other_role);
        if (resolved.role(role).empty() && !other.empty()) add_mirror_image(other, resolved);
    };
    for (const std::string name : sided_manoeuvres) {
        mirror(name + "_left", name + "_right");
        mirror(name + "_right", name + "_left");
    }
    if (!travels("walk") || std::none_of(sideways_roles.begin(), sideways_roles.begin() + 4, travels)) return;
    for (std::size_t side = 0; side < sideways_roles.size(); ++side) {
        if (travels(sideways_roles[side ^ 1])) mirror(sideways_roles[side], sideways_roles[side ^ 1]);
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
