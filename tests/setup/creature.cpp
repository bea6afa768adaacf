#include "tests/setup/creature.h"

#include <cmath>

#include <fmt/core.h>

#include "analysis/body/footwork.h"

namespace sinew::test {

int Creature::add(const std::string& name, int parent, const glm::vec3& from, const glm::vec3& to, bool has_skin) {
    bind_.push_back({from, from_rotation_vector({between(-2, 2), between(-2, 2), between(-2, 2)})});
    ends_.push_back(to);
    has_skin_.push_back(has_skin);
    return skeleton_.add_joint(name, parent, {});
}

void Creature::add_leg(const std::string& suffix, int parent, const glm::vec3& hip, const glm::vec3& ankle,
                       float phase) {
    const float length = glm::distance(hip, ankle);
    const bool sprawls = std::abs(ankle.x - hip.x) > 0.3f * length;
    const glm::vec3 knee =
        glm::mix(hip, ankle, thigh_share_) + (sprawls ? 0.45f * up_axis : 0.2f * forward_axis) * length;
    const glm::vec3 ball(ankle.x, 0.01f * length, ankle.z + 0.13f * length);
    const int thigh = add("thigh" + suffix, parent, hip, knee);
    const int shin = add("shin" + suffix, thigh, knee, ankle);
    const int foot = add("foot" + suffix, shin, ankle, ball);
    if (has_toes_) add("toe" + suffix, foot, ball, ball + 0.06f * length * forward_axis);
    if (has_helpers_) {
        add("thigh_twist" + suffix, thigh, glm::mix(hip, knee, 0.4f), knee);
        add("pole" + suffix, 0, knee + length * forward_axis, knee + length * forward_axis, false);
    }
    legs_.push_back({thigh, shin, foot, phase});
    ankles.push_back(foot);
}

void Creature::add_person() {
    const float trunk = hip_height_ * between(0.5f, 1.1f);
    const float width = hip_height_ * between(0.09f, 0.2f);
    const auto at = [&](float share) { return (hip_height_ + share * trunk) * up_axis; };
    const int hips = add("hips", 0, at(0.05f), at(0.3f));
    const int chest = add("chest", add("spine", hips, at(0.3f), at(0.6f)), at(0.6f), at(0.95f));
    head = add("head", add("neck", chest, at(1.0f), at(1.15f)), at(1.15f), at(between(1.4f, 2.0f)));
    const float arm = trunk * between(0.4f, 0.6f);
    const float drop = between(0.0f, 1.3f);
    for (const float side : {1.0f, -1.0f}) {
        const std::string suffix = side > 0.0f ? ".L" : ".R";
        add_leg(suffix, hips, {side * width, hip_height_, 0.0f}, {side * width, 0.08f * hip_height_, 0.0f},
                0.25f - 0.25f * side);
        const glm::vec3 bone = arm * glm::vec3(side * std::cos(drop), -std::sin(drop), 0.0f);
        const glm::vec3 shoulder = at(0.9f) + 1.7f * side * width * left_axis;
        const int upper = add("upper_arm" + suffix, chest, shoulder, shoulder + bone);
        const int lower = add("forearm" + suffix, upper, shoulder + bone, shoulder + 2.0f * bone);
        add("hand" + suffix, lower, shoulder + 2.0f * bone, shoulder + 2.5f * bone);
    }
}

void Creature::add_animal(int leg_count) {
    const int pairs = leg_count / 2;
    const int links = std::max(pairs, 3);
    const float length = hip_height_ * between(1.0f, 2.5f);
    const float width = hip_height_ * between(0.15f, 0.3f);
    const float sprawl = pairs > 2 || (pairs == 2 && one_in(3)) ? hip_height_ * between(0.6f, 1.3f) : 0.0f;
    const auto at = [&](float link) {
        return glm::vec3(0.0f, hip_height_, length * link / static_cast<float>(links - 1));
    };
    std::vector<int> trunk;
    trunk.reserve(links);
    for (int link = 0; link < links; ++link) {
        const auto place = static_cast<float>(link);
        trunk.push_back(add(link == 0 ? "hips" : fmt::format("spine{}", link), link == 0 ? 0 : trunk.back(), at(place),
                            at(place + 0.8f)));
    }
    const glm::vec3 skull =
        at(static_cast<float>(links - 1)) + hip_height_ * glm::vec3(0.0f, between(0.1f, 0.4f), 0.5f);
    head = add("head", trunk.back(), skull, skull + 0.4f * hip_height_ * forward_axis);
    const glm::vec3 tail = hip_height_ * glm::vec3(0.0f, between(-0.3f, 0.2f), -0.4f);
    add("tail2", add("tail1", trunk[0], at(-0.2f), at(-0.2f) + tail), at(-0.2f) + tail, at(-0.2f) + 2.0f * tail);
    for (int pair = 0; pair < pairs; ++pair) {
        const int link = pairs == 1 ? 0 : pair * (links - 1) / (pairs - 1);
        for (const float side : {1.0f, -1.0f}) {
            const glm::vec3 hip = at(static_cast<float>(link)) + side * width * left_axis;
            add_leg(fmt::format("{}.{}", pair, side > 0.0f ? "L" : "R"), trunk[link], hip,
                    {hip.x + side * sprawl, 0.08f * hip_height_, hip.z},
                    0.25f - 0.25f * side + 0.5f * static_cast<float>(pair));
        }
    }
    if (leg_count % 2 == 0) return;
    const int link = pairs == 1 ? links - 1 : 1;
    const glm::vec3 hip = at(static_cast<float>(link) + 0.3f);
    add_leg("_odd", trunk[link], hip, {0.0f, 0.08f * hip_height_, hip.z}, 0.25f);
}

Creature::Creature(unsigned seed, int leg_count) : random_(seed) {
    hip_height_ = between(0.4f, 1.1f);
    thigh_share_ = between(0.4f, 0.6f);
    stride = between(0.4f, 0.6f);
    has_toes_ = one_in(2);
    has_helpers_ = one_in(2);
    travels_ = one_in(2);
    rest_ = static_cast<Rest>(random_() % 3);
    is_person = leg_count == 2 && !one_in(3);
    add("root", no_joint, glm::vec3(0.0f), glm::vec3(0.0f), false);
    is_person ? add_person() : add_animal(leg_count);

    const bool has_names = one_in(2);
    for (int joint = 0; joint < skeleton_.joint_count() && !has_names; ++joint)
        skeleton_.names[joint] = fmt::format("Bone.{:03}", joint);
    // With no legs to watch, only a name tells a walk, and nothing tells which way is up.
    if (leg_count > 1 && one_in(3)) walk_name = "Take B";
    const std::size_t up = leg_count > 1 && one_in(2) ? random_() % up_choices.size() : 0;
    up_source_ = one_in(2) ? UpSource::file : UpSource::nobody;
    const float facing = 0.5f * pi * static_cast<float>(random_() % 4);
    file_space_ = {.rotation = rotation_between(up_axis, up_choices[up]) * turn_by(facing),
                   .scale = glm::vec3(std::array{1.0f, 100.0f, 39.37f}[random_() % 3])};
    told = fmt::format(
        "seed {}: {} legs, person {}, names {}, toes {}, helpers {}, travels {}, rest {}, up {}, facing {:.0f}, {}",
        seed, leg_count, is_person, has_names, has_toes_, has_helpers_, travels_, static_cast<int>(rest_), up,
        glm::degrees(facing), walk_name);
}

/// In the file's space. A negative `phase` gives the bind pose.
std::vector<Transform> Creature::pose(float phase, bool walks, float heading) const {
    constexpr float duty = 0.6f;
    const float step = stride * hip_height_;
    std::vector<Affine> changes(bind_.size());
    const float sink =
        phase < 0.0f ? 0.0f : hip_height_ * ((walks ? 0.06f : 0.02f) + 0.01f * std::sin(2.0f * pi * phase));
    const glm::vec3 travel = (walks && travels_ ? step / duty * phase : 0.0f) * forward_axis;
    const auto about = [](const glm::vec3& from, const glm::quat& turn, const glm::vec3& to) {
        return to_affine(Transform{to - turn * from, turn});
    };
    for (int joint = 1; joint < skeleton_.joint_count(); ++joint) {
        changes[joint] = skeleton_.parents[joint] == 0 ? to_affine(Transform{travel - sink * up_axis})
                                                       : changes[skeleton_.parents[joint]];
        for (const Limb& leg : legs_) {
            if (phase < 0.0f || (joint != leg.hip && joint != leg.knee && joint != leg.ankle)) continue;
            const glm::vec3 bound_hip = bind_[leg.hip].translation;
            const glm::vec3 bound_knee = bind_[leg.knee].translation;
            const glm::vec3 bound_ankle = bind_[leg.ankle].translation;
            const float own = std::fmod(phase + leg.phase, 1.0f);
            const float swing = std::max((own - duty) / (1.0f - duty), 0.0f);
            const float ahead = own < duty ? 0.5f - own / duty : glm::smoothstep(0.0f, 1.0f, swing) - 0.5f;
            const glm::vec3 hip = bound_hip + travel - sink * up_axis;
            const glm::vec3 ankle =
                bound_ankle + travel + (walks ? step : 0.0f) * glm::vec3(0.0f, 0.3f * std::sin(pi * swing), ahead);
            const float upper = glm::distance(bound_hip, bound_knee);
            const float lower = glm::distance(bound_knee, bound_ankle);
            const float span = glm::distance(hip, ankle);
            const glm::vec3 line = (ankle - hip) / span;
            const float along = (span * span + upper * upper - lower * lower) / (2.0f * span);
            const glm::vec3 bend =
                unit_across(across(bound_knee - bound_hip, glm::normalize(bound_ankle - bound_hip)), line);
            const glm::vec3 knee = hip + along * line + std::sqrt(std::max(upper * upper - along * along, 0.0f)) * bend;
            changes[joint] =
                joint == leg.hip    ? about(bound_hip, rotation_between(bound_knee - bound_hip, knee - hip), hip)
                : joint == leg.knee ? about(bound_knee, rotation_between(bound_ankle - bound_knee, ankle - knee), knee)
                                    : about(bound_ankle, no_rotation, ankle);
        }
    }
    std::vector<Affine> model_pose;
    std::vector<Transform> local;
    for (int joint = 0; joint < skeleton_.joint_count(); ++joint) {
        const Transform turned{.rotation = file_space_.rotation * turn_by(joint == 0 ? 0.0f : heading)};
        model_pose.push_back(to_affine(turned) * changes[joint] * to_affine(bind_[joint]));
        local.push_back(
            decompose(joint == 0 ? model_pose[0] : inverse(model_pose[skeleton_.parents[joint]]) * model_pose[joint]));
        local.back() = {local.back().translation * file_space_.scale, local.back().rotation};
    }
    return local;
}

std::shared_ptr<Sources> Creature::sources(bool walk_comes_first) const {
    auto made =
        std::make_shared<Sources>(Sources{.model_file = "creature", .skeleton = skeleton_, .notes = {up_source_}});
    made->skeleton.rest = rest_ == Rest::bind         ? pose(-1.0f, false)
                          : rest_ == Rest::mid_stride ? pose(0.05f, true)
                                                      : pose(0.0f, false, 0.7f);

    Model model{.meshes = {{}}};
    const std::vector<Affine> bound = to_model_space(skeleton_, pose(-1.0f, false));
    for (int joint = 0; joint < skeleton_.joint_count(); ++joint) {
        if (!has_skin_[joint]) continue;
        for (const glm::vec3& end : {bind_[joint].translation, ends_[joint]}) {
            for (const glm::vec3& aside : {left_axis, -left_axis, forward_axis, -forward_axis}) {
                model.meshes[0].vertices.push_back(
                    {.position = transform_point(to_affine(file_space_), end + 0.03f * hip_height_ * aside),
                     .slots = {static_cast<std::uint16_t>(model.skin.size())}});
            }
        }
        model.skin.push_back({joint, inverse(bound[joint])});
    }
    made->model = std::make_shared<Model>(std::move(model));

    for (const bool walks : {walk_comes_first, !walk_comes_first}) {
        constexpr int intervals = 24;
        RawClip clip(made->skeleton, intervals + 1, walks ? 0.8f : 2.0f);
        for (int frame = 0; frame <= intervals; ++frame)
            std::ranges::copy(pose(static_cast<float>(frame) / intervals, walks), clip.pose(frame).begin());
        const std::string name = walks ? walk_name : walk_name == "Walk" ? "Idle" : "Take A";
        made->clips.push_back({name, name, name, clip});
    }
    return made;
}

}  // namespace sinew::test
