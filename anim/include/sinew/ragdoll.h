#pragma once

#include <memory>
#include <span>

#include "sinew/instance.h"

namespace sinew {

/// Physics for one instance, in the target `sinew::ragdoll`. Bodies, masses and joint limits come from the
/// character's body map and mesh. A copy goes on exactly as the original would.
class Ragdoll {
public:
    enum class Mode {
        animated,    ///< It only watches, to know the animation's velocities.
        reacting,    ///< The upper body is simulated, and its muscles pull it back to the animation.
        limp,        ///< All of it is simulated, and the placement follows the hips.
        resting,     ///< Limp and still.
        recovering,  ///< Blending from where it lay into the animation.
    };

    /// Throws Error if the character has no hips.
    explicit Ragdoll(const Character& character);
    Ragdoll(const Ragdoll& other);
    Ragdoll(Ragdoll&& other) noexcept;
    Ragdoll& operator=(Ragdoll other) noexcept;
    ~Ragdoll();

    /// Strikes the part that carries `joint` with a world-space impulse, in newton seconds. A character on its feet
    /// reacts and keeps them; call `go_limp` too for a fall. An impulse that is not finite is ignored.
    void hit(JointId joint, const glm::vec3& impulse) noexcept;

    /// Physics takes over from the last pose that `apply` saw, with its velocities.
    void go_limp() noexcept;

    /// Start a clip that gets up, then call this. The next `apply` moves the placement so that the clip lies where
    /// the body does, and starts blending into it.
    void recover() noexcept;

    /// Call after every `evaluate`, with the same workspace. Rewrites the instance's palette and the workspace's pose.
    /// With no `ground`, the floor is level with the placement.
    /// Gives false, and does nothing, for another skeleton or a workspace that holds another instance.
    bool apply(Instance& instance, Workspace& workspace, float seconds, const Ground* ground = nullptr) noexcept;

    /// The same, for a host that keeps the model-space joints itself.
    bool apply(Instance& instance, std::span<Affine> model_pose, float seconds,
               const Ground* ground = nullptr) noexcept;

    [[nodiscard]] Mode mode() const noexcept;
    [[nodiscard]] bool lies_face_up() const noexcept;
    [[nodiscard]] float mass() const noexcept;  ///< Kilograms.

    /// Metres: the furthest that the simulation has let two joined parts come apart since it took over.
    [[nodiscard]] float widest_gap() const noexcept;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sinew
