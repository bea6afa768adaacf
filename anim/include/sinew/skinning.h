#pragma once

#include <span>
#include <vector>

#include "sinew/model.h"
#include "sinew/skeleton.h"

namespace sinew {

/// A further model, such as armour from another file, made to follow `skeleton`: its skin slots and morph targets go to
/// the joints and channels of the same names. `own` is the skeleton that it came with. A morph target with no such
/// channel is dropped. Throws Error, naming the nearest, for a joint that `skeleton` lacks.
[[nodiscard]] Model bind_model(Model model, const Skeleton& own, const Skeleton& skeleton);

/// Makes a model's palette from a model pose, so that one pose can skin any number of models. Gives false, and writes
/// nothing, if the pose lacks one of the model's joints or `palette` has too few slots.
bool fill_palette(const Model& model, std::span<const Affine> model_pose, std::span<Affine> palette) noexcept;

struct SkinnedVertex {
    glm::vec3 position{0.0f};
    glm::vec3 normal{0.0f};
};

/// A palette entry as a stretch followed by a rigid motion. Dual quaternion skinning blends the two apart.
struct RigidAndStretch {
    glm::vec4 real{0.0f, 0.0f, 0.0f, 1.0f};  ///< x, y, z, w.
    glm::vec4 dual{0.0f};
    Affine stretch;
};

/// The stretch leaves `pivot`, the joint's place in the bind pose, where it is.
[[nodiscard]] RigidAndStretch split_rigid(const Affine& matrix, const glm::vec3& pivot) noexcept;
[[nodiscard]] std::vector<RigidAndStretch> split_rigid(const Model& model, std::span<const Affine> palette);

/// Skins a model on the CPU, as the viewer's vertex shader does. The model must outlive it. Only making one allocates.
class Skinner {
public:
    /// With `all_dual_quaternions`, every vertex is skinned by them, whatever the model asks.
    explicit Skinner(const Model& model, bool all_dual_quaternions = false);

    /// Every vertex in model space, mesh after mesh, after morphs and skinning. They last until the next call.
    /// Empty if `palette` has too few slots.
    [[nodiscard]] std::span<const SkinnedVertex> skin(std::span<const Affine> palette,
                                                      std::span<const float> channels = {}) noexcept;

private:
    const Model* model_;
    bool all_dual_quaternions_;
    std::vector<RigidAndStretch> split_;  ///< Empty if no vertex needs it.
    std::vector<SkinnedVertex> vertices_;
};

}  // namespace sinew
