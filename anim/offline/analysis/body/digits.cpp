#include <algorithm>

#include "analysis/body/geometry.h"
#include "analysis/body/limbs.h"

namespace sinew {

std::vector<int> find_toes(const BoneTree& tree, int ankle) {
    std::vector<int> toes = tree.chain_from(ankle);
    if (const int loose = tree[toes.back()].loose_foot; loose != no_joint) toes.push_back(loose);
    toes.erase(toes.begin());
    std::erase_if(toes, [&tree](int joint) { return tree[joint].hint.is_end; });
    return toes;
}

std::vector<std::vector<int>> find_fingers(const BoneTree& tree, int wrist) {
    int hand = wrist;
    while (tree[hand].children.size() == 1) hand = tree[hand].next;
    std::vector<int> starts = tree[hand].children;
    std::vector<std::vector<int>> fingers;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const TreeJoint& start = tree[starts[i]];
        if (start.children.size() > 1) {  // One palm bone that carries several fingers.
            starts.insert(starts.end(), start.children.begin(), start.children.end());
            continue;
        }
        std::vector<int> finger = tree.chain_from(starts[i]);
        std::erase_if(finger, [&tree](int joint) { return tree[joint].hint.is_end; });
        if (finger.size() >= 2 && !start.hint.is_appendage()) fingers.push_back(std::move(finger));
    }
    if (fingers.size() < 2) return {};

    const auto from_wrist = [&](int joint) { return glm::distance(tree.at(joint), tree.at(wrist)); };
    for (std::vector<int>& finger : fingers) {
        const float first_bone = glm::distance(tree.at(finger[0]), tree.at(finger[1]));
        const BodyPart part = tree[finger[0]].hint.part;
        const bool is_palm = part == BodyPart::palm || (finger.size() > 3 && first_bone > 1.4f * from_wrist(finger[0]));
        const bool is_thumb = tree[finger[1]].hint.part == BodyPart::thumb;
        if (is_palm && !is_thumb) finger.erase(finger.begin());
        while (finger.size() > 3) finger.pop_back();
    }
    const auto thumb_rank = [&](const std::vector<int>& finger) {
        return tree[finger.back()].hint.part == BodyPart::thumb ? 0.0f : from_wrist(finger[0]);
    };
    std::iter_swap(fingers.begin(), std::min_element(fingers.begin(), fingers.end(), [&](const auto& a, const auto& b) {
                       return thumb_rank(a) < thumb_rank(b);
                   }));

    // The knuckles lie on a line, which starts at the thumb's side.
    glm::vec3 across(0.0f);
    for (std::size_t i = 2; i < fingers.size(); ++i) {
        const glm::vec3 offset = tree.at(fingers[i][0]) - tree.at(fingers[1][0]);
        if (glm::length(offset) > glm::length(across)) across = offset;
    }
    glm::vec3 middle(0.0f);
    for (std::size_t i = 1; i < fingers.size(); ++i) middle += tree.at(fingers[i][0]) / (fingers.size() - 1.0f);
    const glm::vec3 along = unit(middle - tree.at(wrist));
    across -= along * glm::dot(across, along);
    if (glm::dot(across, tree.at(fingers[0].back()) - middle) > 0.0f) across = -across;
    std::sort(fingers.begin() + 1, fingers.end(),
              [&](const auto& a, const auto& b) { return glm::dot(tree.at(a[0]) - tree.at(b[0]), across) < 0.0f; });
    return fingers;
}

}  // namespace sinew
