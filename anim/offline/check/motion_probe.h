#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "sinew/instance.h"

namespace sinew {

/// The worst moment of some fault.
struct Peak {
    float value = 0.0f;
    int joint = -1;
    int clip = -1;  ///< The heaviest one at that moment.
    float time = 0.0f;
    std::string circumstance;  ///< Such as: in "walk" with speed at 2.1
};

struct MotionFaults {
    Peak slide;        ///< Metres that a foot moves in one contact.
    Peak penetration;  ///< Metres that a sole is under the floor.
    Peak pop;          ///< A joint's acceleration: in m/s^2, or as a multiple once `keep_worst` has divided it.

    void keep_worst(const MotionFaults& other, const std::string& circumstance, float steady_acceleration);
};

/// Plays an instance on a level floor, as a game would, and watches its joints. A copy goes on from the same moment.
class MotionProbe {
public:
    static constexpr float step_seconds = 1.0f / 60.0f;

    /// `workspace` must outlive the probe and its copies.
    MotionProbe(const Character& character, Workspace& workspace);

    void play(float seconds);

    /// Forgets the faults so far.
    void start_measuring();

    Instance instance;
    MotionFaults faults;

private:
    struct Foot {
        int leg = 0;
        int toe = 0;  ///< The ankle, if it has no toes.
        glm::vec3 tip_on_toe{0.0f};
        std::array<glm::vec3, 3> points{};  ///< Heel, tip and ball, in the world.
        bool is_planted = false;
        float slid = 0.0f;
    };

    void watch_foot(Foot& foot, const Affine& world_from_model);
    void watch_joints(const Affine& world_from_model);
    void note(Peak& peak, float value, int joint) const;

    Workspace* workspace_;
    std::optional<ParameterId> grounded_;
    std::vector<Foot> feet_;
    std::vector<glm::vec3> positions_;
    std::vector<glm::vec3> velocities_;
    int steps_ = 0;
};

}  // namespace sinew
