#include <algorithm>

#include "build/body/geometry.h"
#include "build/body/limbs.h"

namespace sinew {

std::vector<int> find_toes(const Figure& figure, int ankle) {
    std::vector<int> toes = figure.chain_from(ankle);
    toes.erase(toes.begin());
    std::erase_if(toes, [&figure](int joint) { return figure[joint].hint.is_end; });
    return toes;
}

std::vector<std::vector<int>> find_fingers(const Figure& figure, int wrist) {
    int hand = wrist;
    while (figure[hand].children.size() == 1) hand = figure[hand].next;
    std::vector<int> starts = figure[hand].children;
    std::vector<std::vector<int>> fingers;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const FigureJoint& start = figure[starts[i]];
        if (start.children.size() > 1) {  // One palm bone that carries several fingers.
            starts.insert(starts.end(), start.children.begin(), start.children.end());
            continue;
        }
        std::vector<int> finger = figure.chain_from(starts[i]);
        std::erase_if(finger, [&figure](int joint) { return figure[joint].hint.is_end; });
        if (finger.size() >= 2 && start.hint.part != Part::accessory) fingers.push_back(std::move(finger));
    }
    if (fingers.size() < 2) return {};

    const auto from_wrist = [&](int joint) { return glm::distance(figure.at(joint), figure.at(wrist)); };
    for (std::vector<int>& finger : fingers) {
        const float first_bone = glm::distance(figure.at(finger[0]), figure.at(finger[1]));
        const Part part = figure[finger[0]].hint.part;
        const bool is_palm = part == Part::palm || (finger.size() > 3 && first_bone > 1.4f * from_wrist(finger[0]));
        const bool is_thumb = figure[finger[1]].hint.part == Part::thumb;
        if (is_palm && !is_thumb) finger.erase(finger.begin());
        finger.resize(std::min<std::size_t>(finger.size(), 3));
    }
    const auto thumb_rank = [&](const std::vector<int>& finger) {
        return figure[finger.back()].hint.part == Part::thumb ? 0.0f : from_wrist(finger[0]);
    };
    std::iter_swap(fingers.begin(), std::min_element(fingers.begin(), fingers.end(), [&](const auto& a, const auto& b) {
                       return thumb_rank(a) < thumb_rank(b);
                   }));

    // The knuckles lie on a line, which starts at the thumb's side.
    glm::vec3 across(0.0f);
    for (std::size_t i = 2; i < fingers.size(); ++i) {
        const glm::vec3 offset = figure.at(fingers[i][0]) - figure.at(fingers[1][0]);
        if (glm::length(offset) > glm::length(across)) across = offset;
    }
    glm::vec3 middle(0.0f);
    for (std::size_t i = 1; i < fingers.size(); ++i) middle += figure.at(fingers[i][0]) / (fingers.size() - 1.0f);
    const glm::vec3 along = unit(middle - figure.at(wrist));
    across -= along * glm::dot(across, along);
    if (glm::dot(across, figure.at(fingers[0].back()) - middle) > 0.0f) across = -across;
    std::sort(fingers.begin() + 1, fingers.end(),
              [&](const auto& a, const auto& b) { return glm::dot(figure.at(a[0]) - figure.at(b[0]), across) < 0.0f; });
    return fingers;
}

}  // namespace sinew
