#pragma once

#include "graph/matching/database.h"
#include "graph/matching/wish.h"
#include "sinew/matching.h"

namespace sinew {

/// Plays whichever moment of its takes best continues the pose and goes where it is asked.
class MatchingNode final : public Node {
public:
    MatchingNode(const NodeSpec& spec, Compiler& compiler, const Place& place);

    void enter(State state, float fade) const noexcept override;
    void decide(State state, Decisions& decisions) const noexcept override;
    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override;
    /// It has played out once it is asked for nothing, and has stopped as far as its takes can.
    [[nodiscard]] Playhead progress(State state) const noexcept override;
    [[nodiscard]] bool steers(State) const noexcept override { return true; }
    [[nodiscard]] const MatchingNode* as_matching() const noexcept override { return this; }

    [[nodiscard]] MatchingView view(State state, int candidates) const;

private:
    /// Small changes that make a take go just as asked.
    struct Trim {
        float rate;  ///< Added to 1.
        float turn_rate;
        glm::vec2 drift;
    };

    struct Now {
        Wish wish;
        Asked searched_for;
        Trim trim;
        Trim wanted_trim;
        glm::vec2 momentum;  ///< What is left of the root's velocity from before a jump.
        Padding<4> gap{};
        double age;  ///< At the last decision.
        float since_search;
        float since_jump;
        float since_asked;  ///< Seconds for which it has been asked to stand.
        std::int32_t take;
        std::int32_t triggered;  ///< The pool that a trigger has asked for, or 0.
        std::uint32_t jumps;
        bool is_fresh;   ///< It has been entered, and has not yet decided.
        bool is_unseen;  ///< And it is not on screen, so there is nothing to jump from.
        bool has_stopped;
        Padding<5> padding{};
    };

    [[nodiscard]] Asked asked(State state) const noexcept;
    [[nodiscard]] float time(State state) const noexcept { return static_cast<float>(state[clock_].clock); }
    [[nodiscard]] const GivenCourse* given_course(State state) const noexcept;
    [[nodiscard]] Course wished_course(State state) const noexcept;
    [[nodiscard]] int wished_pool(State state) const noexcept;
    [[nodiscard]] bool is_asked_to_stand(State state) const noexcept;

    void start(State state) const noexcept;
    void follow(State state, float seconds) const noexcept;
    [[nodiscard]] bool is_due(State state) const noexcept;
    void search(State state) const noexcept;
    void jump(State state, int pool, int pose, const Features& query) const noexcept;
    void play(State state, int pool, int pose) const noexcept;
    void fit(State state, const Course& wished) const noexcept;

    const Graph& graph_;
    float hip_height_;
    float interval_;
    float blend_;
    Slot<Now> now_;
    Slot<PlayerState> clock_;
    Slot<Nudge> nudge_;
    Database database_;
    int history_;
    NodeInput speed_;
    NodeInput turn_;
    NodeInput turn_rate_;
    NodeInput distance_;
};

}  // namespace sinew
