#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "sinew/spec.h"

namespace sinew {

enum class ParameterKind { number, flag, trigger };
constexpr auto enum_names(ParameterKind) {
    return std::array{"number", "flag", "trigger"};
}

struct ParameterSpec {
    std::string name;
    ParameterKind kind = ParameterKind::number;
    float initial = 0.0f;
    glm::vec2 range{0.0f, 1.0f};
    std::string key;
    Origin origin;

    bool operator==(const ParameterSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &ParameterSpec::name, "How nodes, conditions and the host refer to it.");
        visit("type", &ParameterSpec::kind, "A trigger is a flag that switches itself off.");
        visit("default", &ParameterSpec::initial, "Its value at the start.");
        visit("range", &ParameterSpec::range, "The ends of its slider.");
        visit("key", &ParameterSpec::key, "A key that sets it in the viewer, such as F or Shift+F.");
    }
};

/// A constant, or a parameter followed smoothly. A state that is fading out keeps its last values.
struct InputSpec {
    std::string parameter;
    float value = 0.0f;
    float smoothing = 0.0f;

    bool operator==(const InputSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("parameter", &InputSpec::parameter, "The parameter to follow.");
        visit("value", &InputSpec::value, "The constant, if there is no parameter.");
        visit("smoothing", &InputSpec::smoothing, "Seconds to cover about nine tenths of a change.");
    }
};

enum class Comparison { greater, at_least, less, at_most, equal, not_equal, on, off };
constexpr auto enum_names(Comparison) {
    return std::array{">", ">=", "<", "<=", "==", "!=", "on", "off"};
}

struct ConditionSpec {
    std::string parameter;
    Comparison comparison = Comparison::on;
    float value = 0.0f;

    bool operator==(const ConditionSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("parameter", &ConditionSpec::parameter, "The parameter to test.");
        visit("is", &ConditionSpec::comparison, "The test; on and off suit flags and triggers.");
        visit("value", &ConditionSpec::value, "What it is compared with.");
    }
};

enum class TransitionKind { smooth, cut, frozen, inertial };
constexpr auto enum_names(TransitionKind) {
    return std::array{"smooth", "cut", "frozen", "inertial"};
}

enum class Curve { linear, ease_in, ease_out, ease_in_out };
constexpr auto enum_names(Curve) {
    return std::array{"linear", "ease_in", "ease_out", "ease_in_out"};
}

struct TransitionSpec {
    std::string from = "*";
    std::string to;
    std::vector<ConditionSpec> when;
    TransitionKind kind = TransitionKind::smooth;
    float duration = 0.25f;
    Curve curve = Curve::ease_in_out;
    std::optional<float> exit_time;
    int priority = 0;
    std::string via;
    Origin origin;

    bool operator==(const TransitionSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("from", &TransitionSpec::from, "A state, or * for any other state.");
        visit("to", &TransitionSpec::to, "The state to enter.");
        visit("when", &TransitionSpec::when, "Conditions that must all hold.");
        visit("kind", &TransitionSpec::kind, "How the old pose becomes the new one.");
        visit("duration", &TransitionSpec::duration, "Seconds.");
        visit("curve", &TransitionSpec::curve, "The fade's shape.");
        visit("exit_time", &TransitionSpec::exit_time, "Waits for this share of the old state; 1 is its end.");
        visit("priority", &TransitionSpec::priority,
              "The highest that is ready wins; then a named source, then order.");
        visit("via", &TransitionSpec::via, "A transitional state that plays once on the way.");
    }
};

enum class NodeKind { clip, empty, average, blend1d, bilinear, triangle, blend2d, overlay, additive, machine };
constexpr auto enum_names(NodeKind) {
    return std::array{"clip",     "empty",   "average", "blend1d",  "bilinear",
                      "triangle", "blend2d", "overlay", "additive", "machine"};
}

enum class ClockKind { local, global };
constexpr auto enum_names(ClockKind) {
    return std::array{"local", "global"};
}

/// The sync group that looping clips with foot-downs join unless told otherwise.
constexpr const char* gait_group = "gait";

/// One node of any kind; it ignores the fields of other kinds.
///
/// | Kind | Children |
/// |---|---|
/// | `empty` | none: lets lower layers through, or gives the rest pose |
/// | `average` | any number, each with a `weight`; nest averages for group weights |
/// | `blend1d`, `blend2d` | any number, each `at` a point |
/// | `triangle` | three, each `at` a point |
/// | `bilinear` | four, `at` the corners of a rectangle |
/// | `overlay`, `additive` | the base, then what is laid over or added to it by `amount` and `mask` |
/// | `machine` | its states, each with a `name`; it starts in the first |
struct NodeSpec {
    NodeKind kind = NodeKind::clip;
    std::string name;

    // Read by the parent.
    glm::vec2 at{0.0f};
    InputSpec weight{.value = 1.0f};
    std::optional<glm::vec2> canvas;

    // Clips.
    std::string clip;
    InputSpec rate{.value = 1.0f};
    std::optional<int> loops;
    float phase = 0.0f;
    std::string sync;
    ClockKind clock = ClockKind::local;
    InputSpec start;
    std::optional<InputSpec> time;
    glm::vec2 time_range{0.0f, 1.0f};

    // Blends.
    InputSpec x;
    InputSpec y;
    bool by_velocity = false;
    InputSpec amount{.value = 1.0f};
    std::string mask;

    std::vector<NodeSpec> children;
    std::vector<TransitionSpec> transitions;
    Origin origin;

    bool operator==(const NodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &NodeSpec::name, "A state's name; optional for other nodes.");
        visit("type", &NodeSpec::kind, "The kind of node.");
        visit("clip", &NodeSpec::clip, "The clip to play.");
        visit("at", &NodeSpec::at, "Its point in the parent's blend space.");
        visit("weight", &NodeSpec::weight, "Its weight in the parent's average.");
        visit("canvas", &NodeSpec::canvas, "Where the viewer draws this state.");
        visit("rate", &NodeSpec::rate, "Playback rate; negative plays backwards.");
        visit("loops", &NodeSpec::loops, "How often it plays; 0 is for ever. By default, as the clip is marked.");
        visit("phase", &NodeSpec::phase, "The share of the clip at which it starts.");
        visit("sync", &NodeSpec::sync, "Its sync group, or none. By default a looping gait joins the group gait.");
        visit("clock", &NodeSpec::clock, "The global clock keeps several characters in step.");
        visit("start", &NodeSpec::start, "The global time at which it starts, in seconds.");
        visit("time", &NodeSpec::time, "Sets the time in place of a clock.");
        visit("time_range", &NodeSpec::time_range, "The values of time at the clip's start and end.");
        visit("x", &NodeSpec::x, "The query point's first coordinate.");
        visit("y", &NodeSpec::y, "The query point's second coordinate.");
        visit("by_velocity", &NodeSpec::by_velocity,
              "Puts each clip at its own speed (1D) or its velocity (left, forward), and travels as asked.");
        visit("amount", &NodeSpec::amount, "How much of the second child is applied, from 0 to 1.");
        visit("mask", &NodeSpec::mask, "The mask that limits the second child.");
        visit("children", &NodeSpec::children, "A blend's inputs, or a machine's states.");
        visit("transitions", &NodeSpec::transitions, "A machine's transitions.");
    }
};

struct MaskPartSpec {
    std::string joint;
    float weight = 1.0f;
    int feather = 0;
    Origin origin;

    bool operator==(const MaskPartSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("joint", &MaskPartSpec::joint, "The top of a subtree.");
        visit("weight", &MaskPartSpec::weight, "The subtree's weight, from 0 to 1.");
        visit("feather", &MaskPartSpec::feather, "The number of joints over which it ramps to that weight.");
    }
};

struct MaskSpec {
    std::string name;
    std::vector<MaskPartSpec> parts;
    Origin origin;

    bool operator==(const MaskSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &MaskSpec::name, "How nodes and layers refer to it.");
        visit("parts", &MaskSpec::parts, "Subtrees; a later one overrides an earlier. Other joints weigh 0.");
    }
};

/// Needed only to change a group's defaults: a clip that names a group makes it.
struct SyncGroupSpec {
    std::string name = gait_group;
    bool match_steps = true;
    bool blend_period = true;
    Origin origin;

    bool operator==(const SyncGroupSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &SyncGroupSpec::name, "The group.");
        visit("match_steps", &SyncGroupSpec::match_steps, "Lines up foot-downs. Off, clips line up by their starts.");
        visit("blend_period", &SyncGroupSpec::blend_period, "Blends the period. Off, each clip keeps its own clock.");
    }
};

enum class LayerMode { replace, additive };
constexpr auto enum_names(LayerMode) {
    return std::array{"override", "additive"};
}

struct LayerSpec {
    std::string name;
    LayerMode mode = LayerMode::replace;
    std::string mask;
    InputSpec weight{.value = 1.0f};
    NodeSpec root;
    Origin origin;

    bool operator==(const LayerSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &LayerSpec::name, "The layer's name.");
        visit("mode", &LayerSpec::mode, "How it joins the layers before it.");
        visit("mask", &LayerSpec::mask, "The joints it reaches; all by default.");
        visit("weight", &LayerSpec::weight, "From 0 to 1.");
        visit("root", &LayerSpec::root, "What it plays.");
    }
};

struct GraphSpec {
    std::vector<ParameterSpec> parameters;
    std::vector<MaskSpec> masks;
    std::vector<SyncGroupSpec> sync_groups;
    std::vector<LayerSpec> layers;
    Origin origin;

    bool operator==(const GraphSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("parameters", &GraphSpec::parameters, "What the host and the controllers set.");
        visit("masks", &GraphSpec::masks, "Per-joint weights.");
        visit("sync_groups", &GraphSpec::sync_groups, "Settings of clips that share a phase.");
        visit("layers", &GraphSpec::layers, "The base layer, then those laid over it. With none, the rest pose.");
    }
};

}  // namespace sinew
