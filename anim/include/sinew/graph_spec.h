#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <variant>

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

enum class NodeKind {
    clip,
    empty,
    average,
    blend1d,
    bilinear,
    triangle,
    blend2d,
    overlay,
    additive,
    machine,
    manoeuvre,
    matching
};
constexpr auto enum_names(NodeKind) {
    return std::array{"clip",    "empty",   "average",  "blend1d", "bilinear",  "triangle",
                      "blend2d", "overlay", "additive", "machine", "manoeuvre", "matching"};
}

enum class ClockKind { local, global };
constexpr auto enum_names(ClockKind) {
    return std::array{"local", "global"};
}

/// The sync group that looping clips with foot-downs join unless told otherwise.
constexpr const char* gait_group = "gait";

struct ClipNodeSpec {
    std::string clip;
    InputSpec rate{.value = 1.0f};
    std::optional<int> loops;
    float phase = 0.0f;
    std::string sync;
    ClockKind clock = ClockKind::local;
    InputSpec start;
    std::optional<InputSpec> time;
    glm::vec2 time_range{0.0f, 1.0f};

    bool operator==(const ClipNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("clip", &ClipNodeSpec::clip, "The clip to play.");
        visit("rate", &ClipNodeSpec::rate, "Playback rate; negative plays backwards.");
        visit("loops", &ClipNodeSpec::loops, "How often it plays; 0 is for ever. By default, as the clip is marked.");
        visit("phase", &ClipNodeSpec::phase, "The share of the clip at which it starts.");
        visit("sync", &ClipNodeSpec::sync, "Its sync group, or none. By default a looping gait joins the group gait.");
        visit("clock", &ClipNodeSpec::clock, "The global clock keeps several characters in step.");
        visit("start", &ClipNodeSpec::start, "The global time at which it starts, in seconds.");
        visit("time", &ClipNodeSpec::time, "Sets the time in place of a clock.");
        visit("time_range", &ClipNodeSpec::time_range, "The values of time at the clip's start and end.");
    }
};

/// Lets lower layers through, or gives the rest pose. It has no children.
struct EmptyNodeSpec {
    bool operator==(const EmptyNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&&) {}
};

/// Averages any number of children by their `weight`. Nest averages for group weights.
struct AverageNodeSpec {
    bool operator==(const AverageNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&&) {}
};

enum class Warping { none, stride, direction };
constexpr auto enum_names(Warping) {
    return std::array{"none", "stride", "direction"};
}

/// A blend space, with each child `at` a point.
struct BlendNodeSpec {
    /// A line or a plane takes any number of children, a rectangle its four corners, and a triangle three.
    enum class Shape { line, rectangle, triangle, plane };
    Shape shape = Shape::line;
    InputSpec x;
    InputSpec y;
    bool by_velocity = false;
    /// For a line, by velocity. A child that stays put calms slow steps; the others should all go one way.
    Warping warp = Warping::none;

    bool operator==(const BlendNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("x", &BlendNodeSpec::x, "The query point's first coordinate.");
        visit("y", &BlendNodeSpec::y, "The query point's second coordinate.");
        visit("by_velocity", &BlendNodeSpec::by_velocity,
              "Puts each clip at its own speed (1D) or its velocity (left, forward), and travels as asked.");
        visit("warp", &BlendNodeSpec::warp,
              "For blend1d by velocity: stride fits the steps to the speed x, and direction also turns them to go "
              "x to the left and y forward.");
    }
};

/// Where rotations are blended. In model space, a chest points as its clip has it, whichever way the hips do.
enum class BlendSpace { local, model };
constexpr auto enum_names(BlendSpace) {
    return std::array{"local", "model"};
}

/// Lays the second child over the first, or adds it.
struct OverlayNodeSpec {
    bool is_additive = false;
    InputSpec amount{.value = 1.0f};
    std::string mask;
    BlendSpace space = BlendSpace::local;
    bool keeps_travel = false;

    bool operator==(const OverlayNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("amount", &OverlayNodeSpec::amount, "How much of the second child is applied, from 0 to 1.");
        visit("mask", &OverlayNodeSpec::mask, "The mask that limits the second child.");
        visit("space", &OverlayNodeSpec::space, "In model space, the second child's turns do not follow the hips.");
        visit("keeps_travel", &OverlayNodeSpec::keeps_travel, "Takes all the root motion from the first child.");
    }
};

/// A state machine. Each child is a state with a `name`, and it starts in the first.
struct MachineNodeSpec {
    std::vector<TransitionSpec> transitions;

    bool operator==(const MachineNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("transitions", &MachineNodeSpec::transitions, "A machine's transitions.");
    }
};

/// Plays its first child, and leads into it with whichever of the others, a start, a stop, a pivot or a turn, best fits
/// how the character is moving and what is asked of it.
struct ManoeuvreNodeSpec {
    InputSpec speed;
    InputSpec turn;
    InputSpec distance;
    float fade = 0.2f;

    bool operator==(const ManoeuvreNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("speed", &ManoeuvreNodeSpec::speed, "The speed at which a clip should end.");
        visit("turn", &ManoeuvreNodeSpec::turn, "Degrees still to turn, to the left.");
        visit("distance", &ManoeuvreNodeSpec::distance, "Metres to where a stop should end; 0 for anywhere.");
        visit("fade", &ManoeuvreNodeSpec::fade, "Seconds to fade between a clip and the first child.");
    }
};

/// A stretch of a clip that a matching node may play.
struct TakeSpec {
    std::string clip;
    std::optional<glm::vec2> range;
    std::string tag;
    Origin origin;

    bool operator==(const TakeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("clip", &TakeSpec::clip, "The clip.");
        visit("range", &TakeSpec::range, "The seconds of it that may play; all by default.");
        visit("tag", &TakeSpec::tag,
              "A parameter that asks for it. A flag keeps to its takes while it is on; a trigger plays one through.");
    }
};

/// How much each feature counts in a match. A cost grows with the square of its weight.
struct MatchingWeights {
    float feet = 1.0f;
    float foot_velocity = 1.0f;
    float hips = 1.0f;
    float path = 1.0f;
    float facing = 1.0f;

    bool operator==(const MatchingWeights&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("feet", &MatchingWeights::feet, "Where the feet are.");
        visit("foot_velocity", &MatchingWeights::foot_velocity, "How the feet move.");
        visit("hips", &MatchingWeights::hips, "How the hips move, and how high they are.");
        visit("path", &MatchingWeights::path, "Where the body will be over the next second.");
        visit("facing", &MatchingWeights::facing, "Which way it will face over the next second.");
    }
};

/// Motion matching: plays whichever moment of its takes best continues the pose and goes as asked. It has no children.
struct MatchingNodeSpec {
    InputSpec speed;
    InputSpec turn;
    InputSpec turn_rate;
    InputSpec distance;
    MatchingWeights weights;
    float interval = 0.1f;
    float blend = 0.25f;
    std::vector<TakeSpec> takes;

    bool operator==(const MatchingNodeSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("speed", &MatchingNodeSpec::speed, "The speed to reach.");
        visit("turn", &MatchingNodeSpec::turn, "Degrees still to turn, to the left.");
        visit("turn_rate", &MatchingNodeSpec::turn_rate, "Degrees a second at which to keep turning, to the left.");
        visit("distance", &MatchingNodeSpec::distance, "Metres to where a stop should end; 0 for anywhere.");
        visit("weights", &MatchingNodeSpec::weights, "How much each feature counts in a match.");
        visit("interval", &MatchingNodeSpec::interval, "Seconds between searches.");
        visit("blend", &MatchingNodeSpec::blend,
              "Seconds over which a jump is inertialized; up to twice that for a wide one.");
        visit("takes", &MatchingNodeSpec::takes, "What it may play.");
    }
};

using NodeSettings = std::variant<ClipNodeSpec, EmptyNodeSpec, AverageNodeSpec, BlendNodeSpec, OverlayNodeSpec,
                                  MachineNodeSpec, ManoeuvreNodeSpec, MatchingNodeSpec>;

/// The default settings of a kind, which is what files call a node's type.
[[nodiscard]] NodeSettings settings_for(NodeKind kind);

struct NodeSpec {
    std::string name;
    NodeSettings settings;
    std::vector<NodeSpec> children;

    // Read by the parent.
    glm::vec2 at{0.0f};
    InputSpec weight{.value = 1.0f};
    std::optional<glm::vec2> canvas;
    Origin origin;

    bool operator==(const NodeSpec& other) const;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &NodeSpec::name, "A state's name; optional for other nodes.");
        visit("at", &NodeSpec::at, "Its point in the parent's blend space.");
        visit("weight", &NodeSpec::weight, "Its weight in the parent's average.");
        visit("canvas", &NodeSpec::canvas, "Where the viewer draws this state.");
        visit("children", &NodeSpec::children, "A blend's inputs, or a machine's states.");
    }

    [[nodiscard]] NodeKind kind() const noexcept;
    /// Null for a node of another kind.
    template <class Settings>
    [[nodiscard]] const Settings* as() const noexcept {
        return std::get_if<Settings>(&settings);
    }
    template <class Settings>
    [[nodiscard]] Settings* as() noexcept {
        return std::get_if<Settings>(&settings);
    }

    /// Each is empty for a node of another kind.
    [[nodiscard]] const std::string& clip() const noexcept;
    [[nodiscard]] const std::vector<TransitionSpec>& transitions() const noexcept;
    /// Throws std::bad_variant_access if it is no machine.
    [[nodiscard]] std::vector<TransitionSpec>& transitions();

    /// Whether this node, or one below it, plays the clip.
    [[nodiscard]] bool plays(const std::string& clip_name) const noexcept;
};

/// A node that plays a clip as the clip is marked.
[[nodiscard]] NodeSpec clip_node(std::string clip);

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
    BlendSpace space = BlendSpace::local;
    Origin origin;

    bool operator==(const LayerSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &LayerSpec::name, "The layer's name.");
        visit("mode", &LayerSpec::mode, "How it joins the layers before it.");
        visit("mask", &LayerSpec::mask, "The joints it reaches; all by default.");
        visit("space", &LayerSpec::space, "In model space, its turns do not follow the hips of the layers below.");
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
