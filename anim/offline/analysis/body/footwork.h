#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "analysis/body/limbs.h"
#include "analysis/body/rig.h"

namespace sinew {

/// The ways that may be up, the usual one first.
constexpr std::array<glm::vec3, 6> up_choices{{{0, 1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, -1, 0}}};

/// What some limbs do in the clips. Each is from 0 to 1.
struct LimbUse {
    float stands = 0.0f;  ///< They rest on the lowest thing that there is, with the body above them.
    float steps = 0.0f;   ///< They go one way along it, and come back through the air.
};

/// Which way gaits go along a body, from -1 to 1.
struct GaitVotes {
    float named = 0.0f;  ///< Of those called a walk or a run, and not backward or sideways.
    float others = 0.0f;
};

/// A few seconds of the most telling clips, before anything is known of the body. Each `up` indexes `up_choices`.
class Footwork {
public:
    /// `tree` is of the rest pose.
    Footwork(const RigSource& source, const BoneTree& tree);

    /// The clips that say most about how the figure stands, the most telling first.
    [[nodiscard]] static std::vector<std::size_t> telling_order(const RigSource& source);

    /// Whether a clip is named as an idle, a gait, flying or swimming.
    [[nodiscard]] static bool says_how_it_moves(std::string_view clip) { return kind_of_clip(clip) != Kind::other; }

    /// Nothing if no clip moves.
    [[nodiscard]] std::optional<LimbUse> use_of(const LowLimbs& legs, std::size_t up) const;
    /// Positive if they go the way that would make each pair's first limb the left one.
    [[nodiscard]] GaitVotes gait_votes(std::span<const LowLimbs> legs, std::size_t up) const;
    /// The direction from `right` to `left` in the gaits, or else in all the clips, if they agree on one.
    [[nodiscard]] std::optional<glm::vec3> usual_line(int left, int right) const;
    /// The way that clips named for moving carry the whole figure; zero if they stay put.
    [[nodiscard]] glm::vec3 travel() const;

private:
    enum class Kind { forward_gait, idle, floating, other };
    struct Glimpse {
        Kind kind = Kind::other;
        /// By frame: each joint's position, then the end of its skin.
        std::vector<std::vector<glm::vec3>> frames;
        std::array<float, up_choices.size()> floors{};
    };
    struct Stepping {
        LimbUse use;
        float ahead = 0.0f;  ///< How far the planted feet carry the body, in leg lengths.
    };

    [[nodiscard]] static Kind kind_of_clip(std::string_view name);
    [[nodiscard]] static Stepping watch(const Glimpse& glimpse, const LowLimbs& legs, std::size_t up);

    std::vector<Glimpse> glimpses_;
    std::vector<int> bones_;
    float size_;
};

}  // namespace sinew
