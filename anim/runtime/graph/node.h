#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "graph/input.h"
#include "graph/plan.h"
#include "sinew/graph_spec.h"

namespace sinew {

class Compiler;
class MachineNode;
class MatchingNode;
struct BlendView;
struct Place;

/// What the state machines tell the update as they decide.
struct Decisions {
    double horizon = std::numeric_limits<double>::infinity();  ///< Seconds to the next exit time.
    bool is_waiting = false;                                   ///< Something may happen with no new input.
};

/// How far a node has played.
struct Playhead {
    double cycles = 0.0;
    double per_second = 0.0;
    bool repeats = false;
    int player = -1;       ///< The one that it was read from.
    bool goes_on = false;  ///< It is a machine's, which has another state to play after this one.
};

/// How a node travels when it has all the weight.
struct Travel {
    glm::vec2 velocity{0.0f};
    float period = 0.0f;  ///< 0 unless it is synced.
};

/// A compiled `NodeSpec`. Immutable: all that changes is in the instance's `State`.
class Node {
public:
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    virtual ~Node() = default;

    /// Starts afresh. While its old pose is still on screen, `fade` is the seconds it has to get there; else 0.
    virtual void enter(State state, float fade) const noexcept;

    /// It is being left before its time, so what plays once fires no more events while it fades.
    virtual void interrupt(State state) const noexcept;

    /// Takes the transitions that are ready. Only current states are asked.
    virtual void decide(State state, Decisions& decisions) const noexcept;

    /// Moves fades on, and inputs too if `is_current`. Returns whether any weight is still changing.
    virtual bool advance(State state, float seconds, bool is_current) const noexcept;

    /// Writes its poses into the plan's open blend.
    virtual void weigh(State state, const Share& share, PlanWriter& plan) const noexcept = 0;

    /// By default, the heaviest child's.
    [[nodiscard]] virtual Playhead progress(State state) const noexcept;
    [[nodiscard]] virtual Travel travel() const noexcept;

    /// Whether its root motion is making the turn that the parameters ask for, or will from the next update.
    [[nodiscard]] virtual bool steers(State state) const noexcept;

    [[nodiscard]] virtual float child_weight(State state, int child) const noexcept;
    virtual void describe(State state, BlendView& view) const;

    // In place of dynamic_cast, since a host may have RTTI off.
    [[nodiscard]] virtual const MachineNode* as_machine() const noexcept { return nullptr; }
    [[nodiscard]] virtual const MatchingNode* as_matching() const noexcept { return nullptr; }

protected:
    Node() = default;

    void compile_children(const NodeSpec& spec, Compiler& compiler, const Place& place);
    Node& adopt(std::unique_ptr<Node> child);
    [[nodiscard]] NodeInput compile_input(const InputSpec& spec, const char* field, Compiler& compiler,
                                          const Place& place);

    [[nodiscard]] int child_count() const noexcept { return static_cast<int>(children_.size()); }
    [[nodiscard]] const Node& child(int index) const noexcept { return *children_[index]; }

    // Set by a node that has such work of its own, so that its ancestors pass the call down.
    bool advances_ = false;
    bool decides_ = false;

private:
    std::vector<NodeInput> followed_;
    std::vector<const Node*> advancing_;
    std::vector<const Node*> deciding_;
    std::vector<std::unique_ptr<Node>> children_;
};

}  // namespace sinew
