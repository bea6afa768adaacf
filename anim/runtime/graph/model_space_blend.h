#pragma once

#include <span>

#include "pose/pose.h"
#include "sinew/description.h"

namespace sinew {

/// Makes a local overlay or additive into one in model space, by turning the few joints where the two differ: for an
/// overlay, those at which the mask's weight changes; for an additive, the spine, neck and head.
struct ModelSpaceBlend {
    const Description& description;
    const Row* mask;
    float amount;
    bool is_additive;
    std::span<Transform> scratch;  ///< By joint.

    /// Before the local blend: works out those joints' model rotations.
    void aim(const Row* base, const Row* top) const noexcept;
    /// After it: gives them those rotations.
    void correct(Row* blended) const noexcept;

private:
    [[nodiscard]] float weight(int joint) const noexcept {
        return joint == no_joint ? 0.0f : mask[joint / lanes].lane[joint % lanes];
    }
    [[nodiscard]] bool differs(int joint) const noexcept;
};

}  // namespace sinew
