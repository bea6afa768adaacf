#pragma once

#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "sinew/maths.h"
#include "sinew/setup_spec.h"
#include "sources/sources.h"

namespace sinew {

inline std::ostream& operator<<(std::ostream& out, const Role& role) {
    return out << role.name << "=" << role.clip;
}

}  // namespace sinew

namespace sinew::test {

/// Each also brings its tool's extra joints and its way of hanging them together.
enum class Convention { mixamo, unreal, biped, rigify, vroid, character_creator, blender_ik };

struct Build {
    Convention convention = Convention::mixamo;
    bool is_nameless = false;
    bool has_odd_axes = false;  ///< Every joint gets an arbitrary orientation.
    bool has_mesh = true;
    float arm_drop = 0.0f;  ///< Degrees below level in the rest pose: 45 is an A-pose.
    float facing = 0.0f;    ///< Degrees.
    float size = 1.0f;
    float thigh = 0.42f;
    float shin = 0.42f;
};

/// A gait whose planted feet are exactly still.
struct Stepping {
    float speed = 1.2f;
    float period = 1.0f;
    float duty = 0.6f;
    float direction = 0.0f;  ///< Degrees; positive is to the left.
    float left_down = 0.0f;  ///< The share of a period at which the left foot first lands.
    float strides = 1.0f;
    float crouch = 0.0f;   ///< Metres.
    float heading = 0.0f;  ///< Degrees by which the whole clip is turned.
    bool travels = false;
};

constexpr Stepping running{.speed = 3.5f, .period = 0.7f, .duty = 0.3f, .left_down = 0.5f};

/// A humanoid whose ankles are 0.08 above the floor. Parts are asked for as "hips", "head", "knee_l" or "wrist_r".
class Mannequin {
public:
    explicit Mannequin(const Build& build);

    [[nodiscard]] int joint(const std::string& part) const { return joints_.at(part); }
    [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }

    [[nodiscard]] RawClip gait(const Stepping& stepping) const;
    [[nodiscard]] RawClip idle() const;
    [[nodiscard]] RawClip t_pose() const;

    /// Stands with the arms down while going `travel` and turning by `degrees`, over two seconds.
    [[nodiscard]] RawClip glide(const glm::vec3& travel, float degrees) const;

    [[nodiscard]] std::shared_ptr<Sources> sources(
        const std::vector<std::pair<std::string, RawClip>>& clips = {}) const;

    /// Adds a clip of this mannequin's to another's library.
    void lend(Sources& sources, const std::string& name, const RawClip& clip) const;

private:
    struct Posing {
        glm::vec3 pelvis{0.0f};
        float heading = 0.0f;
        std::map<std::string, glm::quat> turns;  ///< In the body's space, from the T-pose. Others follow their parents.
    };

    void add(const std::string& part, const std::string& name, const std::string& parent, const glm::vec3& position,
             bool has_skin = true);
    void add_trunk();
    void add_arm(float side);
    void add_leg(float side);
    [[nodiscard]] Posing standing(float arm_drop) const;
    void reach(Posing& posing, const std::string& side, const glm::vec3& ankle_from_hip) const;
    [[nodiscard]] std::vector<Transform> local_pose(const Posing& posing) const;
    template <class PoseAt>
    [[nodiscard]] RawClip record(float seconds, PoseAt pose_at) const;

    Build build_;
    Skeleton skeleton_;
    std::map<std::string, int> joints_;
    std::vector<std::string> parts_;
    std::vector<int> leaders_;  ///< The joint that each moves with, which a loose foot's parent is not.
    std::vector<glm::vec3> t_pose_;
    std::vector<bool> has_skin_;
};

/// Where a joint is in one frame.
[[nodiscard]] glm::vec3 position_in(const Skeleton& skeleton, const RawClip& clip, int frame, int joint);

}  // namespace sinew::test
