#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph/history.h"
#include "graph/journal.h"
#include "graph/node.h"
#include "graph/player.h"
#include "graph/voice.h"
#include "sinew/instance.h"

namespace sinew {

class MachineNode;
struct GivenCourse;

/// A heading's sine and versine, kept so that a frame needs no trigonometry. All zeros faces +Z.
struct Facing {
    float sine;
    float versine;

    [[nodiscard]] glm::vec3 turn(const glm::vec3& step) const noexcept {
        return {step.x - versine * step.x + sine * step.z, step.y, step.z - versine * step.z - sine * step.x};
    }
};

/// What the next update will have to do, unless the host first changes something.
enum class Outlook : std::uint8_t {
    open,     ///< All of its work.
    settled,  ///< Only run the clocks: the plan's weights hold.
    easing,   ///< Move weights too, but take no decisions.
};

/// The start of every instance's block.
struct Header {
    Placement placement;
    Placement root_motion;
    Facing facing;
    glm::vec3 lost_travel;  ///< What rounding left out of the position, to go into the next step.
    double global_time;
    double age;  ///< Seconds played, in either direction.
    float since_evaluated;
    float clips_turn;                  ///< Radians by which clips have turned the root since then.
    glm::vec2 velocity;                ///< Of the last root motion, as (left, forward).
    float turn_rate;                   ///< Likewise.
    std::uint32_t disabled_modifiers;  ///< A bit for each.
    std::uint16_t step_count;
    std::uint16_t event_count;
    Outlook outlook;
    bool was_watched;  ///< The machines decided at the start of the last step.
    bool was_evaluated;
    bool holds_channels;
    std::uint8_t voice_count;
};

constexpr Slot<Header> header_slot{0};

/// What the machines made of a trigger during one round of decisions.
enum class TriggerUse : std::uint8_t { none, wanted, taken };

struct Parameter {
    Slot<float> value;
    Slot<TriggerUse> use;
    bool is_trigger = false;
};

struct Mask {
    std::string name;
    std::vector<Row> rows;  ///< As the kernels take it.
    Slot<Row> own_rows;     ///< Each instance's copy, which the host may change. The mask of all joints has none.
    int hips = 0;

    [[nodiscard]] const Row* rows_in(State state) const noexcept {
        return name.empty() ? rows.data() : state.at(own_rows);
    }
    [[nodiscard]] float at_joint(State state, int joint) const noexcept {
        return rows_in(state)[joint / lanes].lane[joint % lanes];
    }
    /// Its hold on the root motion.
    [[nodiscard]] float at_hips(State state) const noexcept { return at_joint(state, hips); }
};

struct Layer {
    const MachineNode* machine = nullptr;  ///< Its root, if that is one.
    int mask = 0;
    BlendSpace space = BlendSpace::local;
};

constexpr EventId left_foot_down{0};
constexpr EventId right_foot_down{1};

/// A compiled `GraphSpec`.
struct Graph {
    std::unique_ptr<Node> root;  ///< The layers, folded into overlays.
    std::vector<ClipPlayer> players;
    std::vector<SyncGroup> groups;  ///< The gait group is first.
    std::vector<Parameter> parameters;
    Slot<float> parameter_values;  ///< They lie side by side.
    std::vector<Parameter> triggers;
    std::vector<Mask> masks;  ///< The first covers everything.
    std::vector<History> histories;

    std::optional<Journal> journal;  ///< If there are histories.
    std::vector<Layer> layers;
    Slot<Voice> voices;
    int first_voice_player = 0;
    Slot<PlanStep> plan;
    Slot<Event> events;
    int max_steps = 1;
    int max_events = 0;
    std::optional<Slot<GivenCourse>> given_course;  ///< If some node matches.
    std::size_t matched_poses = 0;
    bool warps = false;  ///< Some node gives its clips a `Warp`.

    std::vector<std::string> parameter_names;
    std::vector<std::string> event_names;
    std::vector<std::string> clip_names;
    std::vector<std::string> layer_names;
    std::vector<std::string> mask_names;                               ///< Without the first.
    std::vector<std::pair<std::string, const MachineNode*>> machines;  ///< By id, outer ones first.
    std::map<const NodeSpec*, const Node*> nodes;

    [[nodiscard]] const MachineNode* machine_of(LayerId layer) const noexcept {
        return static_cast<std::size_t>(layer) < layers.size() ? layers[static_cast<std::size_t>(layer)].machine
                                                               : nullptr;
    }
    [[nodiscard]] std::uint16_t voice_player(ClipId clip, bool loops) const noexcept {
        return first_voice_player + 2 * static_cast<int>(clip) + (loops ? 0 : 1);
    }
    [[nodiscard]] LayerId layer_of(const PlanStep& step) const noexcept {
        return LayerId{step.voice == 0 ? players[step.index].layer : (step.voice - 1) / voices_per_layer};
    }
    [[nodiscard]] std::span<PlanStep> steps(State state) const noexcept {
        return {state.at(plan), state[header_slot].step_count};
    }
};

}  // namespace sinew
