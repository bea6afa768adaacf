#include "analysis/body/t_pose.h"

#include <algorithm>
#include <initializer_list>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

class Poser {
public:
    Poser(const Skeleton& skeleton, std::span<Affine> model_pose) : skeleton_(skeleton), model_pose_(model_pose) {}

    [[nodiscard]] glm::vec3 at(int joint) const { return model_pose_[joint].translation(); }
    [[nodiscard]] glm::vec3 bone(int from, int to) const { return at(to) - at(from); }

    /// Turns all that hangs from any of `joints` about the first. A foot may not hang from its shin, so it is listed.
    void turn(std::initializer_list<int> joints, const glm::quat& rotation) {
        const glm::vec3 pivot = at(*joints.begin());
        const Affine change = to_affine(Transform{pivot - rotation * pivot, rotation});
        std::vector<bool> moves(model_pose_.size());
        for (const int joint : joints) moves[joint] = true;
        for (int joint = std::min(joints); joint < skeleton_.joint_count(); ++joint) {
            const int parent = skeleton_.parents[joint];
            if (parent != no_joint && moves[parent]) moves[joint] = true;
            if (moves[joint]) model_pose_[joint] = change * model_pose_[joint];
        }
    }

    /// Lays two bones along `direction`, so that the middle joint would fold the second towards `fold`.
    /// Gives the rotation that the end went through.
    glm::quat straighten(int upper, int middle, int end, const glm::vec3& direction, const glm::vec3& fold) {
        const glm::vec3 first = bone(upper, middle);
        const glm::vec3 second = bone(middle, end);
        glm::quat rotation = rotation_between(first, direction);
        const glm::vec3 hinge = rotation * glm::cross(first, second);
        const glm::vec3 wanted = glm::cross(direction, fold);
        // A clear bend shows how the limb is rolled, unless the joint is one that bends backwards.
        if (angle_between(first, second) > glm::radians(20.0f) && angle_between(hinge, wanted) < glm::radians(130.0f)) {
            rotation = rotation_between(hinge, wanted) * rotation;
        }
        turn({upper, middle, end}, rotation);
        const glm::quat unbend = rotation_between(bone(middle, end), direction);
        turn({middle, end}, unbend);
        return unbend * rotation;
    }

private:
    const Skeleton& skeleton_;
    std::span<Affine> model_pose_;
};

void open_hand(Poser& poser, const Arm& arm, const glm::vec3& outwards) {
    if (arm.fingers.size() < 3) return;
    const int index = arm.fingers[1].front();
    const int last = arm.fingers.back().front();
    const glm::vec3 along = 0.6f * poser.at(index) + 0.4f * poser.at(last) - poser.at(arm.wrist);
    poser.turn({arm.wrist}, rotation_from_axes(outwards, forward_axis) *
                                glm::conjugate(rotation_from_axes(along, poser.bone(last, index))));
    for (const std::vector<int>& finger : arm.fingers) {
        const bool is_thumb = &finger == &arm.fingers.front();
        const glm::vec3 direction = is_thumb ? outwards + 0.7f * forward_axis - 0.4f * up_axis : outwards;
        for (std::size_t i = 0; i + 1 < finger.size(); ++i) {
            poser.turn({finger[i]}, rotation_between(poser.bone(finger[i], finger[i + 1]), direction));
        }
    }
}

/// Straight up in the space of `joint`, over the frames in which `ankle` is at its lowest.
glm::vec3 planted_up(const std::vector<std::vector<std::vector<Affine>>>& takes, int joint, int ankle, float band) {
    std::array<std::vector<float>, 3> components;
    for (const auto& frames : takes) {
        std::vector<float> heights;
        heights.reserve(frames.size());
        for (const auto& pose : frames) heights.push_back(pose[ankle].translation().y);
        const float low = quantile(heights, 0.05f) + band;
        for (const auto& pose : frames) {
            if (pose[ankle].translation().y > low) continue;
            const glm::vec3 up = unit(transform_vector(inverse(pose[joint]), up_axis));
            for (int axis = 0; axis < 3; ++axis) components[axis].push_back(up[axis]);
        }
    }
    return {quantile(components[0], 0.5f), quantile(components[1], 0.5f), quantile(components[2], 0.5f)};
}

}  // namespace

void square_trunk(const Skeleton& skeleton, const BodyMap& body, std::span<Affine> model_pose) {
    if (body.spine.empty() || body.head == no_joint) return;
    Poser poser(skeleton, model_pose);
    const Affine head = model_pose[body.head];
    const Leg& left = body.legs[0];
    const Leg& right = body.legs[1];
    const int top = body.neck.empty() ? body.head : body.neck.front();
    const glm::vec3 trunk = poser.at(top) - 0.5f * (poser.at(left.hip) + poser.at(right.hip));
    const glm::quat level = glm::conjugate(rotation_from_axes(poser.bone(right.hip, left.hip), trunk));
    poser.turn({body.hips, left.ankle, right.ankle}, level);
    if (body.arms.size() == 2) {
        const glm::vec3 shoulders = poser.bone(body.arms[1].shoulder, body.arms[0].shoulder);
        poser.turn({body.spine[body.spine.size() / 2]}, rotation_between(shoulders, left_axis));
    }
    // Whatever the trunk was doing, the head most likely looked ahead.
    poser.turn({body.head}, decompose(head * inverse(model_pose[body.head])).rotation);
}

void straighten_legs(const Skeleton& skeleton, const BodyMap& body, std::span<Affine> model_pose) {
    Poser poser(skeleton, model_pose);
    for (const Leg& leg : body.legs) {
        poser.turn({leg.ankle},
                   glm::conjugate(poser.straighten(leg.hip, leg.knee, leg.ankle, -up_axis, -forward_axis)));
    }
}

void spread_arms(const Skeleton& skeleton, const BodyMap& body, std::span<Affine> model_pose) {
    Poser poser(skeleton, model_pose);
    for (const Arm& arm : body.arms) {
        const glm::vec3 outwards = arm.is_left ? left_axis : -left_axis;
        if (arm.elbow != no_joint) {
            poser.straighten(arm.shoulder, arm.elbow, arm.wrist, outwards, forward_axis);
            open_hand(poser, arm, outwards);
        } else if (arm.wrist != arm.shoulder) {
            poser.turn({arm.shoulder}, rotation_between(poser.bone(arm.shoulder, arm.wrist), outwards));
        }
    }
}

void flatten_feet(const Skeleton& skeleton, const BodyMap& body, std::span<const RawClip* const> clips,
                  const glm::quat& upright, std::span<Affine> model_pose) {
    constexpr std::size_t max_clips = 8;
    constexpr int max_frames = 60;
    std::vector<std::vector<std::vector<Affine>>> takes;
    for (const RawClip* clip : clips.first(std::min(clips.size(), max_clips))) {
        auto& frames = takes.emplace_back();
        for (int frame = 0; frame < clip->frame_count; frame += 1 + clip->frame_count / max_frames) {
            for (Affine& joint : frames.emplace_back(to_model_space(skeleton, clip->pose(frame))))
                joint = to_affine(Transform{.rotation = upright}) * joint;
        }
    }
    Poser poser(skeleton, model_pose);
    for (const Leg& leg : body.legs) {
        const float band = 0.025f * glm::length(poser.bone(leg.hip, leg.ankle));
        const auto flatten = [&](int joint) {
            const glm::vec3 up = transform_vector(model_pose[joint], planted_up(takes, joint, leg.ankle, band));
            poser.turn({joint}, rotation_between(up, up_axis));
        };
        flatten(leg.ankle);
        if (leg.toes.empty()) continue;
        poser.turn({leg.ankle}, turn_by(-heading_of(poser.bone(leg.ankle, leg.toes[0]))));
        flatten(leg.toes[0]);
    }
}

}  // namespace sinew
