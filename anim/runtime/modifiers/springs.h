#pragma once

#include <vector>

#include "modifiers/body_step.h"
#include "modifiers/collider.h"

namespace sinew {

/// Spring bones, by VRM's step. That step depends on its length, so it is always a sixtieth of a second, taken against
/// poses between the evaluated ones; what is left of a frame is shown and not kept.
class Springs final : public Modifier {
public:
    /// `rest` is in model space. Refers to `subtrees`. Throws SpecError.
    Springs(const SpringsSpec& spec, const Skeleton& skeleton, const BodyMap& body, const Subtrees& subtrees,
            std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "springs"; }
    [[nodiscard]] std::size_t state_size() const noexcept override;
    [[nodiscard]] bool has_work(const std::byte*, const Ground*) const noexcept override { return !links_.empty(); }
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

private:
    class Pass;

    struct Chain {
        float stiffness;
        glm::vec3 gravity;
        float drag;
        float damping;
        int centre;
        bool whole_bones;
        bool always;
        std::vector<int> joints;
    };

    struct Contact {
        int collider;
        float margin;
    };

    /// One joint that swings. Parents come first.
    struct Link {
        int joint;
        int chain;
        int parent;          ///< The nearest link above it, or -1.
        int next;            ///< The joint that it points at, or `no_joint` for `tip`.
        glm::vec3 tip;       ///< In the joint's space.
        float least_cosine;  ///< Of its bend.
        std::vector<Contact> contacts;
    };

    struct Solid {
        int joint;
        Collider shape;  ///< In the joint's space.
    };

    void add_chain(const ChainSpec& spec, const Skeleton& skeleton, std::span<const std::string> collider_names,
                   std::span<const Affine> rest);

    const Subtrees& subtrees_;
    float size_;
    std::vector<Chain> chains_;
    std::vector<Link> links_;
    std::vector<Solid> solids_;
};

}  // namespace sinew
