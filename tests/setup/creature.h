#pragma once

#include <array>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "sinew/maths.h"
#include "sources/sources.h"

namespace sinew::test {

/// A random body with an idle and a walk, saved in a random way: any axes, unit, facing, rest pose and names.
/// Two legs make a person or a bird, and none a snake. With an odd number, the last is on the midline.
class Creature {
public:
    Creature(unsigned seed, int leg_count);

    [[nodiscard]] std::shared_ptr<Sources> sources(bool walk_comes_first) const;

    bool is_person = false;
    int head = no_joint;
    std::vector<int> ankles;  ///< In the order of `BodyMap::legs`.
    std::string walk_name = "Walk";
    float stride = 0.0f;  ///< As a share of the height of the hips.
    std::string told;     ///< How it was made, for a failure's message.

private:
    struct Limb {
        int hip;
        int knee;
        int ankle;
        float phase;
    };

    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }
    bool one_in(unsigned count) { return random_() % count == 0; }

    int add(const std::string& name, int parent, const glm::vec3& from, const glm::vec3& to, bool has_skin = true);
    void add_leg(const std::string& suffix, int parent, const glm::vec3& hip, const glm::vec3& ankle, float phase);
    void add_person();
    void add_animal(int leg_count);
    [[nodiscard]] std::vector<Transform> pose(float phase, bool walks, float heading = 0.0f) const;

    std::mt19937 random_;
    Skeleton skeleton_;
    std::vector<Transform> bind_;  ///< In model space, facing +Z, in metres.
    std::vector<glm::vec3> ends_;
    std::vector<bool> has_skin_;
    std::vector<Limb> legs_;
    float hip_height_ = 0.0f;
    float thigh_share_ = 0.5f;
    bool has_toes_ = false;
    bool has_helpers_ = false;
    bool travels_ = false;
    enum class Rest { bind, mid_stride, turned } rest_ = Rest::bind;
    Transform file_space_;
    UpSource up_source_ = UpSource::file;
};

}  // namespace sinew::test
