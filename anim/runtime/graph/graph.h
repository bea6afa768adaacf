#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "graph/history.h"
#include "graph/node.h"
#include "graph/player.h"
#include "sinew/instance.h"

namespace sinew {

class MachineNode;

/// A heading's sine and versine, kept so that a frame needs no trigonometry. All zeros faces +Z.
struct Facing {
    float sine;
    float versine;

    [[nodiscard]] glm::vec3 turn(const glm::vec3& step) const noexcept {
        return {step.x - versine * step.x + sine * step.z, step.y, step.z - versine * step.z - sine * step.x};
    }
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
    std::uint16_t step_count;
    std::uint16_t event_count;
    bool is_settled;   ///< The plan's weights will hold until a parameter changes.
    bool was_watched;  ///< The machines decided at the start of the last step.
    bool was_evaluated;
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
    float at_hips = 1.0f;   ///< Its hold on the root motion.
};

constexpr EventId left_foot_down{0};
constexpr EventId right_foot_down{1};

/// A compiled `GraphSpec`.
struct Graph {
    std::unique_ptr<Node> root;  ///< The layers, folded into overlays.
    std::vector<ClipPlayer> players;
    std::vector<SyncGroup> groups;  ///< The gait group is first.
    std::vector<Parameter> parameters;
    std::vector<Parameter> triggers;
    std::vector<Mask> masks;  ///< The first covers everything.
    std::vector<History> histories;

    Slot<PlanStep> plan;
    Slot<Event> events;
    int max_steps = 1;
    int max_events = 0;

    std::vector<std::string> parameter_names;
    std::vector<std::string> event_names;
    const MachineNode* base_machine = nullptr;
    std::vector<std::pair<std::string, const MachineNode*>> machines;  ///< By id, outer ones first.
    std::map<const NodeSpec*, const Node*> nodes;

    [[nodiscard]] std::span<PlanStep> steps(State state) const noexcept {
        return {state.at(plan), state[header_slot].step_count};
    }
};

}  // namespace sinew
