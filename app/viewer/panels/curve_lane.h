#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/viewer/ui/plots.h"
#include "sinew/project.h"

namespace sinew::viewer {

class Workbench;

/// The Timeline's plot of the selected joint's turn from rest, or else of the clip's channels that change.
class CurveLane {
public:
    void draw(const Workbench& bench, int clip, ui::Plot plot);

private:
    struct Curve {
        std::string name;
        ImU32 ink = 0;
        std::vector<glm::vec2> points;
    };

    void sample(const Project& project, int clip, int joint);

    std::pair<std::shared_ptr<const void>, int> sampled_;  ///< The clip's samples, and the joint.
    std::vector<Curve> curves_;
    glm::vec2 range_{0.0f, 1.0f};
};

}  // namespace sinew::viewer
