#include "modifiers/chain.h"

#include <array>

#include "sinew/maths.h"

namespace sinew {
namespace {

/// A chain's pose while it is being solved. Each joint's turn is measured from rest, along the rest pose's axes.
class ChainPose {
public:
    ChainPose(const Chain& chain, const PoseEditor& pose)
        : chain_(chain), count_(static_cast<int>(chain.links.size())) {
        for (int index = 0; index < count_; ++index) {
            const Chain::Link& link = chain.links[index];
            Joint& joint = joints_[index];
            joint.position = pose.position(link.joint);
            joint.bone = pose.position(index + 1 < count_ ? chain.links[index + 1].joint : chain.end) - joint.position;
            joint.frame =
                link.parent == no_joint ? no_rotation : pose.rotation(link.parent) * glm::conjugate(link.parent_rest);
            joint.animated = glm::conjugate(joint.frame) * pose.rotation(link.joint) * glm::conjugate(link.rest);
            joint.turn = joint.animated;
        }
        place();
    }

    /// Descent cannot shorten a straight chain along its own line, so it is curled by as much as it must shorten.
    void curl(const glm::vec3& target) {
        const glm::vec3 line = end_ - joints_[0].position;
        const float shrink = 1.0f - glm::distance(target, joints_[0].position) / std::max(glm::length(line), 1e-6f);
        const float angle = std::sqrt(std::max(shrink, 0.0f) + 0.01f) - 0.1f;
        for (int index = 1; index < count_; ++index) {
            const JointLimit& limit = chain_.links[index].limit;
            const glm::vec3 axis = limit.is_hinge() ? limit.axis * (limit.least + limit.most < 0.0f ? -1.0f : 1.0f)
                                                    : unit_across(left_axis, limit.axis);
            joints_[index].turn = limit.clamp(joints_[index].turn * glm::angleAxis(angle / count_, axis));
        }
        place();
    }

    /// One pass from the end to the top. Each joint takes `share` of the turn that would serve it best.
    void descend(const glm::vec3& target, float share) {
        for (int index = count_ - 1; index >= 0; --index) {
            Joint& joint = joints_[index];
            const JointLimit& limit = chain_.links[index].limit;
            const glm::quat to_model = (index > 0 ? joints_[index - 1].moved : no_rotation) * joint.frame;
            const glm::vec3 arm = glm::conjugate(to_model) * (end_ - joint.position);
            const glm::vec3 wanted = glm::conjugate(to_model) * (target - joint.position);
            const glm::quat best =
                limit.is_hinge() ? turn_about(limit.axis, arm, wanted) : rotation_between(arm, wanted);
            const glm::quat turn = glm::normalize(limit.clamp(part_of(best, share) * joint.turn));
            end_ = joint.position + to_model * (turn * (glm::conjugate(joint.turn) * arm));
            joint.turn = turn;
        }
        place();
    }

    void write(const PoseEditor& pose, float weight) {
        for (int index = 0; index < count_; ++index) {
            Joint& joint = joints_[index];
            joint.turn = part_of(joint.turn * glm::conjugate(joint.animated), weight) * joint.animated;
        }
        place();
        for (int index = 0; index < count_; ++index) {
            const int joint = chain_.links[index].joint;
            pose.move(joint, rigid_move(pose.position(joint), joints_[index].moved, joints_[index].position),
                      index + 1 < count_ ? chain_.links[index + 1].joint : no_joint);
        }
    }

private:
    struct Joint {
        glm::vec3 position;
        glm::vec3 bone;      ///< To the next joint, as animated.
        glm::quat frame;     ///< How the animation has turned its parent from rest.
        glm::quat animated;  ///< Its own turn, as animated.
        glm::quat turn;
        glm::quat moved;  ///< In model space, from how it was animated.
    };

    static glm::quat turn_about(const glm::vec3& axis, const glm::vec3& from, const glm::vec3& to) {
        const float cosine = glm::dot(across(from, axis), to);
        return glm::angleAxis(std::atan2(glm::dot(glm::cross(from, to), axis), cosine), axis);
    }

    void place() {
        glm::quat moved = no_rotation;
        end_ = joints_[0].position;
        for (int index = 0; index < count_; ++index) {
            Joint& joint = joints_[index];
            moved = glm::normalize(moved * joint.frame * joint.turn * glm::conjugate(joint.frame * joint.animated));
            joint.moved = moved;
            joint.position = end_;
            end_ += moved * joint.bone;
        }
    }

    const Chain& chain_;
    int count_;
    std::array<Joint, max_chain_joints> joints_{};
    glm::vec3 end_{0.0f};
};

}  // namespace

void Chain::solve(const PoseEditor& pose, const glm::vec3& target, float weight) const noexcept {
    ChainPose chain(*this, pose);
    chain.curl(target);

    // Small early steps spread the bend along the chain; whole late ones close the gap.
    const float first_share = 1.0f / static_cast<float>(links.size());
    for (int pass = 1; pass <= iterations; ++pass) {
        chain.descend(target, glm::mix(first_share, 1.0f, smooth_step(0.0f, 0.5f * iterations, pass)));
    }
    chain.write(pose, weight);
}

}  // namespace sinew
