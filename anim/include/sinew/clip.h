#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "sinew/transform.h"

namespace sinew {

class ClipSamples;

/// The handle through which frames reach a clip's samples, which may be loaded late or dropped.
struct ClipSlot {
    ClipSlot() = default;
    explicit ClipSlot(std::shared_ptr<const ClipSamples> samples) : owner(std::move(samples)), resident(owner.get()) {}

    /// Null while the clip is not in memory. Either way it is marked as wanted.
    [[nodiscard]] const ClipSamples* acquire() noexcept {
        if (!wanted.load(std::memory_order_relaxed)) wanted.store(true, std::memory_order_relaxed);
        return resident.load(std::memory_order_acquire);
    }

    std::shared_ptr<const ClipSamples> owner;  ///< Touched by the loader alone.
    std::atomic<const ClipSamples*> resident = nullptr;
    std::atomic<bool> wanted = false;
};

struct ClipEvent {
    std::string name;
    float time = 0.0f;
};

/// A named transform that moves with a clip, in the space where the clip's root starts.
struct Locator {
    std::string name;
    std::vector<float> times;  ///< Ascending; at least one.
    std::vector<Transform> keys;
};

/// All of a clip but its samples. This part always stays in memory.
struct Clip {
    std::string name;
    std::string file;
    float duration = 0.0f;
    bool loops = false;  ///< The last sample then repeats the first.

    /// Set for a difference clip, which holds `inverse(reference) * source` for rotation,
    /// `source - reference` for translation and channels, and `source / reference` for scale.
    std::string additive_reference;

    /// Seconds in [0, duration): left, right, left... in playing order, wrapping at most once. Empty if not a gait.
    std::vector<float> foot_downs;

    /// The travel taken out of the pose, at evenly spaced times over the whole clip, from the origin.
    /// Empty for none; two entries for a steady line. Headings are not wrapped.
    std::vector<Placement> root_track;

    std::vector<ClipEvent> events;  ///< In time order. Footsteps come from `foot_downs` and are not listed.
    std::vector<Locator> locators;
    std::shared_ptr<ClipSlot> samples;

    [[nodiscard]] bool is_additive() const noexcept { return !additive_reference.empty(); }

    /// Mean ground velocity as (x, z).
    [[nodiscard]] glm::vec2 velocity() const noexcept;

    /// The root at `time`, which is clamped.
    [[nodiscard]] Placement root_at(float time) const noexcept;

    /// The root's step, in its frame at `from`. The times run on over any number of loops, either way.
    [[nodiscard]] Placement root_motion(double from, double to) const noexcept;
};

[[nodiscard]] Transform locator_at(const Locator& locator, float time) noexcept;

}  // namespace sinew
