#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "data/body_map.h"
#include "pose/pose.h"
#include "post/post_spec.h"

namespace sinew {

class Ground;

/// One instance's pose on its way from blending to skinning.
struct PostFrame {
    Row* local_pose = nullptr;
    std::span<Affine> model_pose;  ///< Current on entry; the palette is made from what is left here.
    std::span<const float> channels;
    std::span<const float> parameters;
    Placement placement;
    const Ground* ground = nullptr;  ///< With none, the floor is level with the placement.
    float seconds = 0.0f;            ///< Since the instance was last evaluated; may be 0, long or negative.
};

/// A compiled `PostSpec`. Immutable; what changes is in a block of plain bytes that each instance holds.
class PostStage {
public:
    /// Keeps references to `skeleton` and `body`. Throws SpecError.
    PostStage(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body,
              std::span<const std::string> parameter_names);
    ~PostStage();

    [[nodiscard]] std::size_t state_size() const noexcept;
    void start(std::byte* state) const noexcept;

    /// After `start`: takes over what still applies from an instance of an earlier build.
    void carry_over(std::byte* state, const PostStage& old_stage, const std::byte* old_state) const noexcept;

    /// False if `apply` would never do anything, which lets frames take a faster path.
    [[nodiscard]] bool has_work() const noexcept;
    void apply(std::byte* state, const PostFrame& frame) const noexcept;

private:
    struct Parts;
    std::unique_ptr<const Parts> parts_;
};

}  // namespace sinew
