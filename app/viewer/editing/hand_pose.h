#pragma once

#include <map>
#include <vector>

#include "sinew/project.h"

namespace sinew::viewer {

/// A pose that a rigger makes to try the skin. It is only ever drawn, and never saved.
struct HandPose {
    enum class Base { playing, rest, bind };

    Base base = Base::playing;
    std::map<int, glm::quat> turns;  ///< By joint, about its own axes.

    /// In model space, as `playing` is.
    [[nodiscard]] std::vector<Affine> model_pose(const Project& project, std::vector<Affine> playing) const;
};

}  // namespace sinew::viewer
