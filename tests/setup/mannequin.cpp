#include "tests/setup/mannequin.h"

#include <array>
#include <cmath>

#include <fmt/core.h>

namespace sinew::test {
namespace {

constexpr float ankle_height = 0.08f;

/// In each name, {0} is "Left" or "Right", {1} is "L" or "R" and {2} is "l" or "r".
struct Names {
    const char* hips;
    const char* spine;
    const char* neck;
    const char* head;
    std::array<const char*, 4> arm;
    const char* finger;
    std::array<const char*, 4> leg;
};

const Names& names_in(Convention convention) {
    static const std::array<Names, 7> names{{
        {"mixamorig:Hips",
         "mixamorig:Spine",
         "mixamorig:Neck",
         "mixamorig:Head",
         {"mixamorig:{0}Shoulder", "mixamorig:{0}Arm", "mixamorig:{0}ForeArm", "mixamorig:{0}Hand"},
         "mixamorig:{0}Hand",
         {"mixamorig:{0}UpLeg", "mixamorig:{0}Leg", "mixamorig:{0}Foot", "mixamorig:{0}ToeBase"}},
        {"pelvis",
         "spine_0",
         "neck_01",
         "head",
         {"clavicle_{2}", "upperarm_{2}", "lowerarm_{2}", "hand_{2}"},
         "{2}_",
         {"thigh_{2}", "calf_{2}", "foot_{2}", "ball_{2}"}},
        {"Bip01 Pelvis",
         "Bip01 Spine",
         "Bip01 Neck",
         "Bip01 Head",
         {"Bip01 {1} Clavicle", "Bip01 {1} UpperArm", "Bip01 {1} Forearm", "Bip01 {1} Hand"},
         "Bip01 {1} Finger",
         {"Bip01 {1} Thigh", "Bip01 {1} Calf", "Bip01 {1} Foot", "Bip01 {1} Toe0"}},
        {"DEF-spine",
         "DEF-spine.00",
         "DEF-spine.004",
         "DEF-spine.006",
         {"DEF-shoulder.{1}", "DEF-upper_arm.{1}", "DEF-forearm.{1}", "DEF-hand.{1}"},
         "DEF-{1}.",
         {"DEF-thigh.{1}", "DEF-shin.{1}", "DEF-foot.{1}", "DEF-toe.{1}"}},
        {"J_Bip_C_Hips",
         "J_Bip_C_Spine",
         "J_Bip_C_Neck",
         "J_Bip_C_Head",
         {"J_Bip_{1}_Shoulder", "J_Bip_{1}_UpperArm", "J_Bip_{1}_LowerArm", "J_Bip_{1}_Hand"},
         "J_Bip_{1}_",
         {"J_Bip_{1}_UpperLeg", "J_Bip_{1}_LowerLeg", "J_Bip_{1}_Foot", "J_Bip_{1}_ToeBase"}},
        {"CC_Base_Hip",
         "CC_Base_Spine0",
         "CC_Base_NeckTwist01",
         "CC_Base_Head",
         {"CC_Base_{1}_Clavicle", "CC_Base_{1}_Upperarm", "CC_Base_{1}_Forearm", "CC_Base_{1}_Hand"},
         "CC_Base_{1}_",
         {"CC_Base_{1}_Thigh", "CC_Base_{1}_Calf", "CC_Base_{1}_Foot", "CC_Base_{1}_ToeBase"}},
        {"Body",
         "Torso",
         "Neck",
         "Head",
         {"Shoulder.{1}", "UpperArm.{1}", "LowerArm.{1}", "Palm.{1}"},
         "{1}.",
         {"UpperLeg.{1}", "LowerLeg.{1}", "Foot.{1}", "Toe.{1}"}},
    }};
    return names[static_cast<std::size_t>(convention)];
}

std::string sided(const std::string& pattern, float side) {
    return side > 0.0f ? fmt::format(fmt::runtime(pattern), "Left", "L", "l")
                       : fmt::format(fmt::runtime(pattern), "Right", "R", "r");
}

glm::quat about(float degrees, const glm::vec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

}  // namespace

Mannequin::Mannequin(const Build& build) : build_(build) {
    add_trunk();
    for (const float side : {-1.0f, 1.0f}) {
        add_arm(side);
        add_leg(side);
    }
    skeleton_.rest = local_pose(standing(build.arm_drop));
}

void Mannequin::add(const std::string& part, const std::string& name, const std::string& parent,
                    const glm::vec3& position, bool has_skin) {
    const int parent_joint = parent.empty() ? no_joint : joint(parent);
    joints_[part] =
        skeleton_.add_joint(build_.is_nameless ? fmt::format("node{}", parts_.size()) : name, parent_joint, {});
    parts_.push_back(part);
    leaders_.push_back(parent_joint);
    t_pose_.push_back(position);
    has_skin_.push_back(has_skin);
}

void Mannequin::add_trunk() {
    const Names& names = names_in(build_.convention);
    const float hips = ankle_height + build_.thigh + build_.shin;
    add("root", "root", "", {0.0f, 0.0f, 0.0f}, false);
    add("hips", names.hips, "root", {0.0f, hips + 0.02f, 0.0f});
    if (build_.convention == Convention::character_creator)
        add("pelvis", "CC_Base_Pelvis", "hips", {0.0f, hips + 0.02f, 0.0f});
    const int count = build_.convention == Convention::unreal ? 5 : 3;
    std::string below = "hips";
    for (int i = 1; i <= count; ++i) {
        const std::string part = i == count ? "chest" : fmt::format("spine{}", i);
        add(part, fmt::format("{}{}", names.spine, i), below, {0.0f, hips + 0.02f + 0.34f * i / count, 0.0f});
        below = part;
    }
    add("neck", names.neck, "chest", {0.0f, hips + 0.56f, 0.0f});
    add("head", names.head, "neck", {0.0f, hips + 0.66f, 0.0f});
    if (build_.convention == Convention::mixamo)
        add("top", "mixamorig:HeadTop_End", "head", {0.0f, hips + 0.83f, 0.0f}, false);
    if (build_.convention == Convention::unreal) add("ik_root", "ik_foot_root", "root", {0.0f, 0.0f, 0.0f}, false);
}

void Mannequin::add_arm(float side) {
    const Names& names = names_in(build_.convention);
    const std::string end = side > 0.0f ? "_l" : "_r";
    const float height = ankle_height + build_.thigh + build_.shin + 0.5f;
    const auto out = [&](float x, float z = 0.0f) { return glm::vec3(side * x, height, z); };
    const bool is_split = build_.convention == Convention::rigify;
    add("clavicle" + end, sided(names.arm[0], side), build_.convention == Convention::biped ? "neck" : "chest",
        out(0.04f));
    add("shoulder" + end, sided(names.arm[1], side), "clavicle" + end, out(0.18f));
    if (is_split) add("mid_arm" + end, sided(names.arm[1], side) + ".001", "shoulder" + end, out(0.32f));
    add("elbow" + end, sided(names.arm[2], side), (is_split ? "mid_arm" : "shoulder") + end, out(0.46f));
    if (is_split) add("mid_forearm" + end, sided(names.arm[2], side) + ".001", "elbow" + end, out(0.59f));
    add("wrist" + end, sided(names.arm[3], side), (is_split ? "mid_forearm" : "elbow") + end, out(0.72f));
    if (build_.convention == Convention::unreal || build_.convention == Convention::character_creator) {
        add("arm_twist" + end, "upperarm_twist_01" + end, "shoulder" + end, out(0.3f));
        add("forearm_twist" + end, "lowerarm_twist_01" + end, "elbow" + end, out(0.6f));
    }
    const std::array fingers{"Pinky", "Thumb", "Middle", "Index"};
    const std::array across{-0.03f, 0.04f, 0.0f, 0.025f};
    for (std::size_t finger = 0; finger < fingers.size(); ++finger) {
        std::string parent = "wrist" + end;
        for (int i = 0; i < 3; ++i) {
            const std::string part = fmt::format("{}{}{}", fingers[finger], i + 1, end);
            const glm::vec3 at = finger == 1 ? out(0.75f + 0.025f * i, across[finger] + 0.02f * i)
                                             : out(0.81f + 0.03f * i, across[finger]);
            add(part, fmt::format("{}{}{}", sided(names.finger, side), fingers[finger], i + 1), parent, at);
            parent = part;
        }
    }
    // Twin tails that reach the knees.
    for (int i = 0; build_.convention == Convention::vroid && i < 5; ++i) {
        add(fmt::format("hair{}{}", i, end), fmt::format("J_Sec_Hair{}{}", i, end),
            i == 0 ? "head" : fmt::format("hair{}{}", i - 1, end), {side * 0.12f, height + 0.25f - 0.28f * i, -0.15f});
    }
}

void Mannequin::add_leg(float side) {
    const Names& names = names_in(build_.convention);
    const Convention convention = build_.convention;
    const std::string end = side > 0.0f ? "_l" : "_r";
    const auto up = [side](float y, float z = 0.0f) { return glm::vec3(side * 0.1f, y, z); };
    const float knee = ankle_height + build_.shin;
    const bool is_split = convention == Convention::rigify;
    const bool is_loose = convention == Convention::blender_ik;
    const char* fork =
        convention == Convention::biped ? "spine1" : (convention == Convention::character_creator ? "pelvis" : "hips");
    add("hip" + end, sided(names.leg[0], side), fork, up(knee + build_.thigh));
    if (is_split)
        add("mid_thigh" + end, sided(names.leg[0], side) + ".001", "hip" + end, up(knee + 0.5f * build_.thigh));
    add("knee" + end, sided(names.leg[1], side), (is_split ? "mid_thigh" : "hip") + end, up(knee));
    if (is_split)
        add("mid_shin" + end, sided(names.leg[1], side) + ".001", "knee" + end, up(knee - 0.5f * build_.shin));
    if (is_loose) add("shin_end" + end, sided(names.leg[1], side) + "_end", "knee" + end, up(ankle_height), false);
    add("ankle" + end, sided(names.leg[2], side), is_loose ? "root" : (is_split ? "mid_shin" : "knee") + end,
        up(ankle_height));
    if (is_loose) leaders_.back() = joint("knee" + end);
    add("toe" + end, sided(names.leg[3], side), "ankle" + end, up(0.02f, 0.14f));
    if (convention == Convention::mixamo)
        add("toe_end" + end, sided("mixamorig:{0}Toe_End", side), "toe" + end, up(0.02f, 0.22f), false);
    if (convention == Convention::unreal) {
        add("thigh_twist" + end, "thigh_twist_01" + end, "hip" + end, up(knee + 0.2f));
        add("ik_foot" + end, "ik_foot" + end, "ik_root", up(ankle_height), false);
    }
    for (int i = 0; convention == Convention::vroid && i < 3; ++i) {
        add(fmt::format("skirt{}{}", i, end), fmt::format("J_Sec_Skirt{}{}", i, end),
            i == 0 ? "hips" : fmt::format("skirt{}{}", i - 1, end),
            {side * (0.15f + 0.04f * i), knee + build_.thigh - 0.3f * i, 0.1f});
    }
}

Mannequin::Posing Mannequin::standing(float arm_drop) const {
    return {{0.0f, ankle_height + build_.thigh + build_.shin, 0.0f},
            0.0f,
            {{"shoulder_l", about(-arm_drop, forward_axis)}, {"shoulder_r", about(arm_drop, forward_axis)}}};
}

void Mannequin::reach(Posing& posing, const std::string& side, const glm::vec3& ankle_from_hip) const {
    const float distance = glm::length(ankle_from_hip);
    const glm::vec3 line = ankle_from_hip / distance;
    const float along =
        (build_.thigh * build_.thigh - build_.shin * build_.shin + distance * distance) / (2.0f * distance);
    const glm::vec3 outwards = glm::normalize(forward_axis - line * line.z);
    const glm::vec3 knee = along * line + std::sqrt(build_.thigh * build_.thigh - along * along) * outwards;
    posing.turns["hip" + side] = rotation_between(-up_axis, knee);
    posing.turns["knee" + side] = rotation_between(-up_axis, ankle_from_hip - knee);
    posing.turns["ankle" + side] = no_rotation;
}

std::vector<Transform> Mannequin::local_pose(const Posing& posing) const {
    const glm::quat facing = about(build_.facing, up_axis);
    std::vector<glm::quat> turns(parts_.size(), no_rotation);
    std::vector<glm::vec3> positions = t_pose_;
    std::vector<Affine> model(parts_.size());
    std::vector<Transform> pose(parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const int leader = leaders_[i];
        if (parts_[i] == "hips") {
            turns[i] = about(posing.heading, up_axis);
            positions[i] = posing.pelvis + 0.02f * up_axis;
        } else if (leader != no_joint) {
            const auto turn = posing.turns.find(parts_[i]);
            turns[i] = turn == posing.turns.end() ? turns[leader] : about(posing.heading, up_axis) * turn->second;
            positions[i] = positions[leader] + turns[leader] * (t_pose_[i] - t_pose_[leader]);
        }
        const auto seed = static_cast<float>(i);
        const glm::quat axes = build_.has_odd_axes
                                   ? from_rotation_vector({std::sin(seed), 2.0f * std::cos(3.0f * seed), 1.0f})
                                   : no_rotation;
        model[i] = to_affine(Transform{facing * positions[i] * build_.size, facing * turns[i] * axes});
        const int parent = skeleton_.parents[i];
        pose[i] = decompose(parent == no_joint ? model[i] : inverse(model[parent]) * model[i]);
    }
    return pose;
}

template <class PoseAt>
RawClip Mannequin::record(float seconds, PoseAt pose_at) const {
    RawClip clip(skeleton_, 1 + static_cast<int>(std::lround(60.0f * seconds)), seconds);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        const std::vector<Transform> pose = local_pose(pose_at(clip.time_of(frame)));
        std::copy(pose.begin(), pose.end(), clip.pose(frame).begin());
    }
    return clip;
}

RawClip Mannequin::gait(const Stepping& stepping) const {
    const glm::vec3 way = about(stepping.direction, up_axis) * forward_axis;
    const float sweep = stepping.speed * stepping.period * stepping.duty;
    return record(stepping.strides * stepping.period, [&](float time) {
        const float phase = time / stepping.period - stepping.left_down + 1.0f;
        Posing posing = standing(80.0f);
        posing.heading = stepping.heading;
        posing.pelvis.y += 0.01f * std::cos(4.0f * pi * phase) - 0.11f - stepping.crouch;
        if (stepping.travels) posing.pelvis += about(stepping.heading, up_axis) * way * stepping.speed * time;
        for (const std::string side : {"_l", "_r"}) {
            const float own = std::fmod(phase + (side == "_l" ? 0.0f : 0.5f), 1.0f);
            const float swing = std::max(own - stepping.duty, 0.0f) / (1.0f - stepping.duty);
            const float ahead = swing > 0.0f ? -0.5f * std::cos(pi * swing) : 0.5f - own / stepping.duty;
            reach(posing, side,
                  sweep * ahead * way + (ankle_height + 0.15f * std::sin(pi * swing) - posing.pelvis.y) * up_axis);
            glm::quat& arm = posing.turns["shoulder" + side];
            arm = about(20.0f * std::cos(2.0f * pi * own), left_axis) * arm;
            posing.turns["elbow" + side] = about(-25.0f, left_axis) * arm;
        }
        return posing;
    });
}

RawClip Mannequin::idle() const {
    return record(2.0f, [this](float time) {
        Posing posing = standing(80.0f);
        posing.turns["neck"] = about(4.0f * std::sin(pi * time), left_axis);
        return posing;
    });
}

RawClip Mannequin::t_pose() const {
    return record(1.0f, [this](float) { return standing(0.0f); });
}

RawClip Mannequin::glide(const glm::vec3& travel, float degrees) const {
    return record(2.0f, [&](float time) {
        Posing posing = standing(80.0f);
        posing.pelvis += 0.5f * time * travel;
        posing.heading = 0.5f * time * degrees;
        return posing;
    });
}

std::shared_ptr<Sources> Mannequin::sources(const std::vector<std::pair<std::string, RawClip>>& clips) const {
    auto model = std::make_shared<Model>();
    const std::vector<Affine> rest = to_model_space(skeleton_, skeleton_.rest);
    for (int i = 0; build_.has_mesh && i < skeleton_.joint_count(); ++i) {
        if (!has_skin_[i]) continue;
        std::vector<glm::vec3> offsets{glm::vec3(0.0f)};
        if (parts_[i].starts_with("ankle")) offsets = {{0.0f, -ankle_height, -0.05f}, {0.0f, -ankle_height, 0.1f}};
        if (parts_[i].starts_with("toe")) offsets = {{0.0f, -0.02f, 0.07f}};
        if (parts_[i] == "head") offsets = {{0.0f, 0.17f, 0.0f}, {0.0f, 0.05f, 0.08f}, {0.0f, 0.05f, -0.08f}};
        if (model->meshes.empty()) model->meshes.emplace_back();
        for (const glm::vec3& offset : offsets) {
            model->meshes[0].vertices.push_back(
                {.position = rest[i].translation() + about(build_.facing, up_axis) * offset * build_.size,
                 .slots = {static_cast<std::uint16_t>(model->skin.size())}});
        }
        model->skin.push_back({i, inverse(rest[i])});
    }
    auto sources =
        std::make_shared<Sources>(Sources{.model_file = "mannequin.glb", .skeleton = skeleton_, .model = model});
    for (const auto& [name, raw] : clips) sources->clips.push_back({name, name, "mannequin.glb", raw});
    return sources;
}

void Mannequin::lend(Sources& sources, const std::string& name, const RawClip& clip) const {
    sources.clips.push_back({name, name, name + ".fbx", clip, std::make_shared<const Skeleton>(skeleton_)});
}

glm::vec3 position_in(const Skeleton& skeleton, const RawClip& clip, int frame, int joint) {
    return to_model_space(skeleton, clip.pose(frame))[joint].translation();
}

}  // namespace sinew::test
