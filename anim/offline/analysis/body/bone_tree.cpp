#include "analysis/body/bone_tree.h"

#include "analysis/body/geometry.h"

#include <algorithm>
#include <limits>

#include "sinew/maths.h"

namespace sinew {
namespace {

/// Gives each joint its skin. A hidden helper's goes to its parent, as does a mesh holder's.
void add_skin(BoneTree& tree, const SkinInfluence& influence, std::span<const Affine> model_pose) {
    const Skeleton& skeleton = *tree.skeleton;
    std::vector<glm::vec3> moments(model_pose.size(), glm::vec3(0.0f));

    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        TreeJoint& here = tree.joints[joint];
        here.weight += influence.weights[joint];
        moments[joint] += influence.weights[joint] * transform_point(model_pose[joint], influence.centres[joint]);
        if (here.weight > 0.0f) here.end = 2.0f * moments[joint] / here.weight - here.position;

        const int parent = skeleton.parents[joint];
        if (parent == no_joint) continue;
        if (!skeleton.hidden[joint] && !influence.is_holder[joint]) continue;
        tree.joints[parent].weight += here.weight;
        moments[parent] += moments[joint];
        here.weight = 0.0f;
        here.is_bone = false;
    }
}

/// Keeps what leads to skin, and the bare joints beyond the last skin of a limb, such as unweighted toes.
void keep_skinned_bones(BoneTree& tree) {
    const Skeleton& skeleton = *tree.skeleton;
    std::vector<bool> skin_beyond(tree.joints.size());
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        const int parent = skeleton.parents[joint];
        if (parent != no_joint && (skin_beyond[joint] || tree[joint].weight > 0.0f)) skin_beyond[parent] = true;
    }
    std::vector<bool> past_skin(tree.joints.size());
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        TreeJoint& here = tree.joints[joint];
        const int parent = skeleton.parents[joint];
        const bool is_bare_end = parent != no_joint && past_skin[parent] && !here.hint.is_control;
        past_skin[joint] = is_bare_end || (here.weight > 0.0f && !skin_beyond[joint]);
        here.is_bone = here.is_bone && (past_skin[joint] || skin_beyond[joint]);
    }
}

void drop_controls(BoneTree& tree) {
    const Skeleton& skeleton = *tree.skeleton;
    std::vector<bool> leads_to_bone(tree.joints.size());
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        TreeJoint& here = tree.joints[joint];
        here.is_bone = here.is_bone && (leads_to_bone[joint] || !here.hint.is_control);
        const int parent = skeleton.parents[joint];
        if (parent != no_joint && (here.is_bone || leads_to_bone[joint])) leads_to_bone[parent] = true;
    }
}

/// A sword makes a hand's skin as long as the arm, so a last bone counts for no more than the limb before it.
float leaf_reach(const BoneTree& tree, const TreeJoint& leaf) {
    const float reach = glm::distance(leaf.position, leaf.end);
    float limb = 0.0f;
    int bones = 0;
    for (const TreeJoint* joint = &leaf; joint->parent != no_joint && tree[joint->parent].children.size() == 1;
         ++bones) {
        limb += glm::distance(joint->position, tree.at(joint->parent));
        joint = &tree[joint->parent];
    }
    return bones < 2 ? reach : std::min(reach, 0.4f * limb);
}

void link_bones(BoneTree& tree) {
    const Skeleton& skeleton = *tree.skeleton;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        TreeJoint& here = tree.joints[joint];
        here.parent = parent == no_joint || tree[parent].is_bone ? parent : tree[parent].parent;
        if (here.is_bone && here.parent != no_joint) tree.joints[here.parent].children.push_back(joint);
    }
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        TreeJoint& here = tree.joints[joint];
        if (here.children.empty()) here.reach = leaf_reach(tree, here);
        float best = -1.0f;
        for (const int child : here.children) {
            const float reach = glm::distance(here.position, tree.at(child)) + tree[child].reach;
            const JointHint& hint = tree[child].hint;
            const float claim = hint.is_appendage() ? 0.1f * reach : hint.part == BodyPart::toe ? 2.0f * reach : reach;
            if (claim <= best) continue;
            best = claim;
            here.reach = reach;
            here.next = child;
        }
    }
}

/// A "shoulder" that leads to an arm is a clavicle, and that arm is the upper one.
void settle_shoulders(BoneTree& tree) {
    for (TreeJoint& joint : tree.joints) {
        if (joint.hint.part != BodyPart::shoulder || joint.next == no_joint) continue;
        TreeJoint& next = tree.joints[joint.next];
        const bool leads_to_forearm = next.next != no_joint && tree[next.next].hint.part == BodyPart::forearm;
        if (next.hint.part == BodyPart::arm && leads_to_forearm) next.hint.part = BodyPart::upper_arm;
        if (next.hint.part == BodyPart::upper_arm) joint.hint.part = BodyPart::clavicle;
    }
}

/// Lights, props and scenery sit near the top of a scene, and must not count towards a deep skeleton's size.
void measure(BoneTree& tree) {
    std::vector<int> depths(tree.joints.size());
    for (std::size_t i = 0; i < depths.size(); ++i) {
        const TreeJoint& joint = tree.joints[i];
        if (joint.is_bone && joint.parent != no_joint) depths[i] = depths[joint.parent] + 1;
    }
    for (const TreeJoint& joint : tree.joints) {
        if (joint.loose_foot == no_joint) continue;
        for (const int part : tree.chain_from(joint.loose_foot)) depths[part] = std::max(depths[part], 3);
    }
    const bool is_deep = std::any_of(depths.begin(), depths.end(), [](int depth) { return depth >= 6; });
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();
    glm::vec3 least(low);
    glm::vec3 most(high);
    for (std::size_t i = 0; i < depths.size(); ++i) {
        const TreeJoint& joint = tree.joints[i];
        if (!joint.is_bone || (is_deep && depths[i] < 3)) continue;
        if (joint.children.empty() || depths[i] > 3) low = std::min({low, joint.position.y, joint.end.y});
        high = std::max({high, joint.position.y, joint.end.y});
        least = glm::min(least, glm::min(joint.position, joint.end));
        most = glm::max(most, glm::max(joint.position, joint.end));
    }
    if (high < low) return;
    tree.floor = low;
    tree.height = high - low;
    tree.size = std::max({tree.height, most.x - least.x, most.z - least.z});
}

/// Whether a bone could be a foot that hangs from the root, as on a rig that was exported with its IK controls.
bool hangs_loose(const BoneTree& tree, int joint) {
    const TreeJoint& here = tree[joint];
    if (!here.is_bone ||
        !(tree.has_skin ? here.weight > 0.0f || here.children.size() > 1 : here.hint.part == BodyPart::foot))
        return false;
    int top = joint;
    while (tree[top].parent != no_joint && tree[tree[top].parent].children.size() == 1) {
        top = tree[top].parent;
        if (tree[top].weight > 0.0f || !tree.has_skin) return false;
    }
    return tree[top].parent == no_joint || tree[tree[top].parent].reach > 3.0f * here.reach;
}

/// Whether its parent is in the same limb, and not where limbs meet.
bool continues_limb(const BoneTree& tree, int joint) {
    const int parent = tree[joint].parent;
    return parent != no_joint && std::ranges::none_of(tree[parent].children, [&](int other) {
               return other != joint && !tree[other].children.empty() && tree[other].reach > 0.6f * tree[joint].reach;
           });
}

/// Gives each loose foot to the limb that ends nearest to it.
void find_loose_feet(BoneTree& tree) {
    const Skeleton& skeleton = *tree.skeleton;
    std::vector<float> gaps(tree.joints.size(), std::numeric_limits<float>::max());
    for (int foot = 0; foot < skeleton.joint_count(); ++foot) {
        if (!hangs_loose(tree, foot)) continue;
        int best = no_joint;
        float least = std::numeric_limits<float>::max();
        for (int leaf = 0; leaf < skeleton.joint_count(); ++leaf) {
            const TreeJoint& last = tree[leaf];
            if (!last.is_bone || !last.children.empty() || last.parent == no_joint || skeleton.is_under(leaf, foot))
                continue;
            float length = glm::distance(last.position, last.end);
            int first = leaf;
            int bones = last.weight > 0.0f || !(tree.has_skin || last.hint.is_end);
            for (; continues_limb(tree, first) && !skeleton.is_under(foot, tree[first].parent);
                 first = tree[first].parent) {
                length += glm::distance(tree.at(first), tree.at(tree[first].parent));
                ++bones;
            }
            const float gap =
                std::min(glm::distance(tree.at(foot), last.position), glm::distance(tree.at(foot), last.end));
            // A limb that could have a foot of its own takes only one that sits right on its end.
            const float allowed = (bones > 2 ? 0.06f : last.weight > 0.0f ? 0.5f : 0.3f) * length;
            if (first == leaf || gap > allowed || gap >= least || tree[foot].reach > 0.8f * length) continue;
            least = gap;
            best = leaf;
        }
        if (best == no_joint || least >= gaps[best]) continue;
        gaps[best] = least;
        tree.joints[best].loose_foot = foot;
    }
}

}  // namespace

std::vector<int> BoneTree::chain_from(int start) const {
    std::vector<int> chain;
    for (int joint = start; joint != no_joint; joint = joints[joint].next) chain.push_back(joint);
    return chain;
}

BoneTree make_bone_tree(const Skeleton& skeleton, const SkinInfluence& influence,
                        std::span<const Transform> local_pose) {
    const std::vector<Affine> model_pose = to_model_space(skeleton, local_pose);
    BoneTree tree{.skeleton = &skeleton, .has_skin = !influence.empty()};
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const glm::vec3 position = model_pose[joint].translation();
        tree.joints.push_back({joint_hint(skeleton.names[joint]), position, position, 0.0f, !skeleton.hidden[joint]});
    }
    if (tree.has_skin) {
        add_skin(tree, influence, model_pose);
        keep_skinned_bones(tree);
    } else {
        drop_controls(tree);
    }
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const glm::vec3 end = transform_point(inverse(model_pose[joint]), tree[joint].end);
        tree.skin_ends.push_back(std::isfinite(glm::length(end)) ? end : glm::vec3(0.0f));
    }
    link_bones(tree);
    settle_shoulders(tree);
    find_loose_feet(tree);
    measure(tree);
    return tree;
}

float symmetry_about(const BoneTree& tree, const glm::vec3& a, const glm::vec3& b) {
    constexpr std::size_t enough = 24;
    std::vector<glm::vec3> points;
    for (const TreeJoint& joint : tree.joints) {
        if (joint.is_bone && (joint.weight > 0.0f || !tree.has_skin)) points.push_back(joint.position);
    }
    const glm::vec3 normal = unit(on_ground(a - b));
    float sum = 0.0f;
    float count = 0.0f;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / enough) {
        const glm::vec3 image = points[i] - 2.0f * glm::dot(points[i] - 0.5f * (a + b), normal) * normal;
        float gap = tree.size;
        for (const glm::vec3& other : points) gap = std::min(gap, glm::distance(image, other));
        sum += 1.0f - glm::smoothstep(0.0f, 0.08f * tree.size, gap);
        ++count;
    }
    return sum / std::max(count, 1.0f);
}

BoneTree turned(BoneTree tree, const glm::quat& rotation) {
    for (TreeJoint& joint : tree.joints) {
        joint.position = rotation * joint.position;
        joint.end = rotation * joint.end;
    }
    measure(tree);
    return tree;
}

}  // namespace sinew
