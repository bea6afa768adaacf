#pragma once

#include <memory>
#include <span>

#include "anim/physics/anatomy.h"

namespace sinew {

class Ground;

/// A part in the world.
struct PartMotion {
    glm::vec3 centre{0.0f};  ///< Of mass.
    glm::quat rotation = no_rotation;
    glm::vec3 velocity{0.0f};
    glm::vec3 spin{0.0f};

    [[nodiscard]] glm::vec3 to_world(const RigidPart& part, const glm::vec3& point) const noexcept {
        return centre + rotation * (point - part.centre);
    }
};

struct PartState {
    PartMotion motion;
    Hull hull;
    glm::vec3 anchor{0.0f};  ///< Its joint, in its parent's space.
    glm::vec3 slack{0.0f};   ///< Radians added to its limit, so that a pose beyond it is eased in and does not snap.
    bool is_held = false;    ///< By the animation: it moves at its velocity and nothing pushes it.
};

struct StepSettings {
    float seconds = 0.0f;
    float stiffness = 0.0f;  ///< Of the joints, as the share of a limb's own weight that they hold out level.
    bool collides = true;
    const Ground* ground = nullptr;
    float floor = 0.0f;  ///< With no ground.
};

constexpr float gravity = 9.81f;

/// Bullet's bodies, joints and solver for one anatomy. It remembers nothing from one step to the next: all of the
/// state is the caller's, which is what lets a ragdoll be copied and rewound.
class Simulation {
public:
    explicit Simulation(std::shared_ptr<const Anatomy> anatomy);
    Simulation(const Simulation& other) : Simulation(other.anatomy_) {}
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Holds the joints together and within their limits, resolves contacts, and moves the parts. The caller adds
    /// gravity and other forces to the velocities first.
    void step(std::span<PartState> parts, const StepSettings& settings) noexcept;

    /// Radians by which `child` is beyond part `index`'s limit.
    [[nodiscard]] glm::vec3 excess(int index, const glm::quat& parent, const glm::quat& child) noexcept;

private:
    class World;
    std::shared_ptr<const Anatomy> anatomy_;
    std::unique_ptr<World> world_;
};

}  // namespace sinew
