#pragma once

#include <vector>

#include "modifiers/body_step.h"
#include "modifiers/collider.h"
#include "modifiers/trunk.h"

namespace sinew {

template <class Real>
struct SpringClock {
    Real since_step;
    Real has_settled;  ///< 1, or 0 when the chains must start afresh.
    Real seconds;      ///< Since the last evaluation.
    Real has_past;     ///< 0 after a teleport.
    Real min_weight;   ///< Of any chain.
    Vector3<Real> moved;
    Real heading;
    Real turn;
};

/// A turn, and then a shift.
template <class Real>
struct RigidMotion {
    Rotation<Real> turn;
    Vector3<Real> shift;
};

/// What chains are at rest in: the world, or a joint. Each motion is between model spaces of different instants.
struct SpringSpace {
    Affine centre;                 ///< At the last evaluation.
    RigidMotion<float> to_last;    ///< From this evaluation to the last.
    RigidMotion<float> from_step;  ///< From the last step to this evaluation.
    Affine carry;                  ///< From the last step to the instant being solved.
};

/// A capsule or a plane, in model space at the instant that was last solved.
template <class Real>
struct SolidPlace {
    Vector3<Real> start;
    Vector3<Real> axis;
    Real per_axis_squared;
};

template <class Real>
struct LinkPose {
    Vector3<Real> anchor;  ///< The animated head.
    Vector3<Real> head;
    Rotation<Real> turn;  ///< From the animated pose, with its parents'.
};

/// As of the last step, in the model space of that instant.
template <class Real>
struct LinkSwing {
    Vector3<Real> tip;
    Vector3<Real> tip_motion;
    Vector3<Real> head;
};

template <class Real>
struct AnimatedBone {
    Vector3<Real> head;
    Vector3<Real> along;
};

struct LinkState {
    AnimatedBone<float> last;  ///< At the last evaluation.
    LinkSwing<float> swing;
    LinkPose<float> solved;
    LinkPose<float> shown;  ///< By the chain's weight.
};

/// Spring bones, by VRM's step. That step depends on its length, so it is always a sixtieth of a second, taken against
/// poses between the evaluated ones; what is left of a frame is shown and not kept.
class Springs final : public LaneModifier {
public:
    struct Chain {
        float stiffness;
        glm::vec3 gravity;
        float drag;
        float damping;
        int space;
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
        int parent;     ///< The nearest link above it, or -1.
        int next;       ///< The joint that it points at, or `no_joint` for `tip`.
        glm::vec3 tip;  ///< In the joint's space.
        float max_bend;
        float min_cosine;  ///< Of that.
        std::vector<Contact> contacts;
        JointSet carried;  ///< Those below it that no lower link carries.
    };

    struct Solid {
        int joint;
        Collider shape;  ///< In the joint's space.
    };

    /// The parts of an instance's state.
    struct Parts {
        BodyTracker* tracker;
        SpringClock<float>* clock;
        SpringSpace* spaces;
        SolidPlace<float>* solids;
        LinkState* links;
        float* weights;  ///< By chain.
    };

    /// Those that springs read or swing, which the core must have. Throws SpecError.
    [[nodiscard]] static std::vector<int> joints_in(const SpringsSpec& spec, const Skeleton& skeleton);

    /// `rest` is in model space. Refers to `subtrees`. Throws SpecError.
    Springs(const SpringsSpec& spec, const Skeleton& skeleton, const BodyMap& body, const Subtrees& subtrees,
            const Trunk& trunk, std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "springs"; }
    [[nodiscard]] std::size_t state_size() const noexcept override;
    [[nodiscard]] bool has_work(const std::byte*, const Ground*) const noexcept override { return !links.empty(); }
    void apply_to(const Bodies& bodies) const noexcept override;
    void carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

    std::vector<int> centres;  ///< By space; `no_joint` is the world.
    std::vector<Chain> chains;
    std::vector<Link> links;
    std::vector<Solid> solids;

private:
    void add_chain(const ChainSpec& spec, const Skeleton& skeleton, std::span<const std::string> collider_names,
                   std::span<const Affine> rest);
    [[nodiscard]] Parts parts_of(std::byte* state) const noexcept;

    const Subtrees& subtrees_;
    float size_;
};

}  // namespace sinew
