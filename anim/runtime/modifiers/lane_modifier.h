#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "pose/pose.h"
#include "sinew/modifier.h"

namespace sinew {

// A struct that is a template of `Real` is stored with floats, and worked on with a value in each SIMD lane.
template <class Real>
struct VectorsOf {
    using Two = typename Real::Two;
    using Three = typename Real::Three;
    using Rotation = typename Real::Rotation;
};
template <>
struct VectorsOf<float> {
    using Two = glm::vec2;
    using Three = glm::vec3;
    using Rotation = glm::quat;
};
template <class Real>
using Vector2 = typename VectorsOf<Real>::Two;
template <class Real>
using Vector3 = typename VectorsOf<Real>::Three;
template <class Real>
using Rotation = typename VectorsOf<Real>::Rotation;

/// A frame, with what several modifiers would each work out from it.
struct BodyFrame : ModifierFrame {
    float gaits = gait_share();
    float takes = take_share();
};

struct Body {
    std::byte* state;
    const BodyFrame* frame;
    int lane;  ///< In the batch.
};

/// One instance, or some of a batch.
struct Bodies {
    std::span<const Body> members;
    float* batch_poses = nullptr;  ///< The batch's model poses. If null, the one member's frame has its pose.
    bool has_every_joint = true;   ///< Or else only the core, from which the others will follow.
};

/// Some of a skeleton's joints, with those of its core first. The core is what lane modifiers look at: the trunk, the
/// legs, the joints that springs and constraints name, and what they hang from.
class JointSet {
public:
    void add(int joint, bool is_core) {
        joints_.insert(is_core ? joints_.begin() + core_count_++ : joints_.end(), joint);
    }

    [[nodiscard]] std::span<const int> joints(bool every_one) const noexcept {
        return {joints_.data(), every_one ? joints_.size() : static_cast<std::size_t>(core_count_)};
    }

private:
    std::vector<int> joints_;
    std::ptrdiff_t core_count_ = 0;
};

/// A modifier whose arithmetic is in `lanes/`, and so can serve a whole batch at once.
class LaneModifier : public Modifier {
public:
    virtual void apply_to(const Bodies& bodies) const noexcept = 0;

    void apply(std::byte* state, const ModifierFrame& frame) const noexcept final {
        const BodyFrame own{frame};
        const Body body{state, &own, 0};
        apply_to({{&body, 1}});
    }
};

/// `joint` and all below it, but for the subtree of `kept`.
[[nodiscard]] inline std::vector<int> joints_between(const Subtrees& subtrees, int joint, int kept = no_joint) {
    std::vector<int> joints;
    const bool keeps = kept != no_joint && subtrees.is_under(kept, joint);
    for (const int each : subtrees.under(joint)) {
        if (!keeps || !subtrees.is_under(each, kept)) joints.push_back(each);
    }
    return joints;
}

}  // namespace sinew
