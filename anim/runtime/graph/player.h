#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/input.h"
#include "graph/stride_map.h"
#include "sinew/character.h"
#include "sinew/clip.h"

namespace sinew {

struct TimedEvent {
    float time;
    EventId id;
    float duration = 0.0f;
    float value = 0.0f;
};

struct PlayerState {
    double clock;  ///< Seconds that run on from loop to loop.
    float ghost_time;
    float ghost_left;  ///< Seconds until the pose from before a restart is gone.
    float ghost_span;
    bool is_interrupted;
    Padding<3> padding{};
    float extra_travel;  ///< Shares by which a manoeuvre stretches the clip's root motion.
    float extra_turn;
};

/// What a matching node adds to its take's root motion, each second.
struct Nudge {
    glm::vec2 velocity;
    float turn_rate;
};

/// One clip node's clock. Players are a flat array, so that a steady frame never walks the tree.
struct ClipPlayer {
    enum class Drive : std::uint8_t { local, global, synced, driven, voice };

    const Clip* clip = nullptr;
    ClipSlot* slot = nullptr;
    Drive drive = Drive::local;
    bool is_reversed = false;  ///< By a constant negative rate.
    bool is_additive = false;
    bool has_feet = false;
    int group = -1;
    float period = 0.0f;                       ///< Of a stride, at the constant rate.
    std::optional<glm::vec3> steady_velocity;  ///< Set if the root goes in a straight line, or stays.
    StrideMap strides{1.0f};
    Slot<PlayerState> state;
    std::optional<Slot<Nudge>> nudge;

    int loops = 0;        ///< 0 for ever.
    double offset = 0.0;  ///< The clock's first value.
    NodeInput rate;
    NodeInput start;
    NodeInput time;
    glm::vec2 time_range{0.0f, 1.0f};
    std::vector<TimedEvent> events;
    std::vector<TimedEvent> footsteps;
    int clip_index = 0;
    int layer = 0;  ///< -1 for a voice's player, which serves every layer.

    [[nodiscard]] double end() const noexcept { return static_cast<double>(clip->duration) * loops; }
    [[nodiscard]] double clamped(double clock) const noexcept;

    /// Where a clock is in the clip. A finished player holds the last instant.
    [[nodiscard]] float time_in_clip(double clock) const noexcept;

    /// Played backwards, a foot lands where it used to lift, which is about half a stride away.
    [[nodiscard]] StrideMap::Time time_at_phase(double phase) const noexcept {
        return strides.time_at(is_reversed ? 0.5 - phase : phase);
    }

    [[nodiscard]] double clock_at_global_time(State state, double global_time) const noexcept;
    [[nodiscard]] float driven_time(State state) const noexcept;
};

struct SyncState {
    double phase;  ///< Strides; never wrapped.
    float period;
    float strides_per_second;
    std::int32_t leader;  ///< One more than the player whose events fire during this step, or 0.
    bool is_playing;      ///< Some of its players are in the plan.
};

struct SyncGroup {
    std::string name;
    Slot<SyncState> state;
};

}  // namespace sinew
