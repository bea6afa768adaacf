#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/transform.h"

namespace sinew {

constexpr int no_joint = -1;

/// Flat arrays, parents first. Sorting by depth is not required, but is what plays fastest.
struct Skeleton {
    std::vector<std::string> names;
    std::vector<int> parents;     ///< `no_joint` for a root.
    std::vector<Transform> rest;  ///< Local.
    std::vector<bool> hidden;     ///< Helpers that users never see.

    /// Floats that a pose carries beside its joints: morph weights, foot contacts, curves.
    std::vector<std::string> channel_names;
    std::vector<float> rest_channels;

    [[nodiscard]] int joint_count() const noexcept { return static_cast<int>(parents.size()); }
    [[nodiscard]] int channel_count() const noexcept { return static_cast<int>(channel_names.size()); }

    int add_joint(std::string name, int parent, const Transform& local_rest, bool is_hidden = false);
    int add_channel(std::string name, float rest_value = 0.0f);

    /// By exact name; -1 if there is none.
    [[nodiscard]] int find_joint(std::string_view name) const noexcept;
    [[nodiscard]] int find_channel(std::string_view name) const noexcept;

    /// True for `ancestor` itself too.
    [[nodiscard]] bool is_under(int joint, int ancestor) const noexcept;
};

/// Local to model space in plain code, for load-time work. Frames use the kernels in pose/.
[[nodiscard]] std::vector<Affine> to_model_space(const Skeleton& skeleton, std::span<const Transform> local_pose);

}  // namespace sinew
