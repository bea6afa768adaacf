#include "build/body/figure.h"

#include <algorithm>
#include <limits>

#include "data/maths.h"

namespace sinew {
namespace {

/// Gives each joint its flesh. A hidden helper's goes to its parent, as does that of a leaf sitting on its parent:
/// that is how rigid parts hang on bones.
void add_flesh(Figure& figure, const Flesh& flesh, std::span<const Affine> model_pose) {
    const Skeleton& skeleton = *figure.skeleton;
    std::vector<glm::vec3> moments(model_pose.size(), glm::vec3(0.0f));
    std::vector<bool> has_children(model_pose.size());
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        FigureJoint& here = figure.joints[joint];
        here.weight += flesh.weights[joint];
        moments[joint] += flesh.weights[joint] * transform_point(model_pose[joint], flesh.centres[joint]);
        if (here.weight > 0.0f) here.end = 2.0f * moments[joint] / here.weight - here.position;

        const int parent = skeleton.parents[joint];
        if (parent == no_joint) continue;
        has_children[parent] = true;
        const float offset = glm::distance(here.position, figure.at(parent));
        const bool is_holder = !has_children[joint] && offset < 0.1f * glm::distance(here.position, here.end);
        if (!skeleton.hidden[joint] && !is_holder) continue;
        figure.joints[parent].weight += here.weight;
        moments[parent] += moments[joint];
        here.weight = 0.0f;
        here.is_bone = false;
    }
}

/// Keeps what leads to flesh, and the bare joints beyond the last flesh of a limb, such as unweighted toes.
void keep_fleshed_bones(Figure& figure) {
    const Skeleton& skeleton = *figure.skeleton;
    std::vector<bool> flesh_beyond(figure.joints.size());
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        const int parent = skeleton.parents[joint];
        if (parent != no_joint && (flesh_beyond[joint] || figure[joint].weight > 0.0f)) flesh_beyond[parent] = true;
    }
    std::vector<bool> past_flesh(figure.joints.size());
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        FigureJoint& here = figure.joints[joint];
        const int parent = skeleton.parents[joint];
        const bool is_bare_end = parent != no_joint && past_flesh[parent] && !here.hint.is_control;
        past_flesh[joint] = is_bare_end || (here.weight > 0.0f && !flesh_beyond[joint]);
        here.is_bone = here.is_bone && (past_flesh[joint] || flesh_beyond[joint]);
    }
}

void drop_controls(Figure& figure) {
    const Skeleton& skeleton = *figure.skeleton;
    std::vector<bool> leads_to_bone(figure.joints.size());
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        FigureJoint& here = figure.joints[joint];
        here.is_bone = here.is_bone && (leads_to_bone[joint] || !here.hint.is_control);
        const int parent = skeleton.parents[joint];
        if (parent != no_joint && (here.is_bone || leads_to_bone[joint])) leads_to_bone[parent] = true;
    }
}

void link_bones(Figure& figure) {
    const Skeleton& skeleton = *figure.skeleton;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        FigureJoint& here = figure.joints[joint];
        here.parent = parent == no_joint || figure[parent].is_bone ? parent : figure[parent].parent;
        if (here.is_bone && here.parent != no_joint) figure.joints[here.parent].children.push_back(joint);
    }
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        FigureJoint& here = figure.joints[joint];
        if (here.children.empty()) here.reach = glm::distance(here.position, here.end);
        float best = -1.0f;
        for (const int child : here.children) {
            const float reach = glm::distance(here.position, figure.at(child)) + figure[child].reach;
            const Part part = figure[child].hint.part;
            const float claim = part == Part::accessory ? 0.1f * reach : reach;
            if (claim <= best) continue;
            best = claim;
            here.reach = reach;
            here.next = child;
        }
    }
}

void measure(Figure& figure) {
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();
    for (const FigureJoint& joint : figure.joints) {
        if (!joint.is_bone) continue;
        if (joint.children.empty()) low = std::min({low, joint.position.y, joint.end.y});
        high = std::max({high, joint.position.y, joint.end.y});
    }
    if (high < low) return;
    figure.floor = low;
    figure.height = high - low;
}

}  // namespace

std::vector<int> Figure::chain_from(int start) const {
    std::vector<int> chain;
    for (int joint = start; joint != no_joint; joint = joints[joint].next) chain.push_back(joint);
    return chain;
}

Figure make_figure(const Skeleton& skeleton, const Flesh& flesh, std::span<const Transform> local_pose) {
    const std::vector<Affine> model_pose = to_model_space(skeleton, local_pose);
    Figure figure{.skeleton = &skeleton, .has_flesh = !flesh.empty()};
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const glm::vec3 position = model_pose[joint].translation();
        figure.joints.push_back({joint_hint(skeleton.names[joint]), position, position, 0.0f, !skeleton.hidden[joint]});
    }
    if (figure.has_flesh) {
        add_flesh(figure, flesh, model_pose);
        keep_fleshed_bones(figure);
    } else {
        drop_controls(figure);
    }
    link_bones(figure);
    measure(figure);
    return figure;
}

}  // namespace sinew
