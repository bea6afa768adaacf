#include "sinew/graph_spec.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace sinew {

NodeSettings settings_for(NodeKind kind) {
    using Shape = BlendNodeSpec::Shape;
    switch (kind) {
        case NodeKind::clip: break;
        case NodeKind::empty: return EmptyNodeSpec{};
        case NodeKind::average: return AverageNodeSpec{};
        case NodeKind::blend1d: return BlendNodeSpec{Shape::line};
        case NodeKind::bilinear: return BlendNodeSpec{Shape::rectangle};
        case NodeKind::triangle: return BlendNodeSpec{Shape::triangle};
        case NodeKind::blend2d: return BlendNodeSpec{Shape::plane};
        case NodeKind::overlay: return OverlayNodeSpec{};
        case NodeKind::additive: return OverlayNodeSpec{.is_additive = true};
        case NodeKind::machine: return MachineNodeSpec{};
        case NodeKind::manoeuvre: return ManoeuvreNodeSpec{};
        case NodeKind::matching: return MatchingNodeSpec{};
    }
    return ClipNodeSpec{};
}

NodeKind NodeSpec::kind() const noexcept {
    constexpr std::array by_shape{NodeKind::blend1d, NodeKind::bilinear, NodeKind::triangle, NodeKind::blend2d};
    if (const auto* blend = as<BlendNodeSpec>()) return by_shape[static_cast<std::size_t>(blend->shape)];
    if (const auto* overlay = as<OverlayNodeSpec>())
        return overlay->is_additive ? NodeKind::additive : NodeKind::overlay;
    if (as<MachineNodeSpec>()) return NodeKind::machine;
    if (as<ManoeuvreNodeSpec>()) return NodeKind::manoeuvre;
    if (as<MatchingNodeSpec>()) return NodeKind::matching;
    if (as<AverageNodeSpec>()) return NodeKind::average;
    return as<EmptyNodeSpec>() ? NodeKind::empty : NodeKind::clip;
}

// Clang 14 crashes on the defaulted one.
bool NodeSpec::operator==(const NodeSpec& other) const {
    const auto parts = [](const NodeSpec& node) {
        const auto& [title, own, inputs, point, share, place, source] = node;
        return std::tie(title, own, inputs, point, share, place);
    };
    return parts(*this) == parts(other);
}

const std::string& NodeSpec::clip() const noexcept {
    static const std::string none;
    return as<ClipNodeSpec>() ? as<ClipNodeSpec>()->clip : none;
}

const std::vector<TransitionSpec>& NodeSpec::transitions() const noexcept {
    static const std::vector<TransitionSpec> none;
    return as<MachineNodeSpec>() ? as<MachineNodeSpec>()->transitions : none;
}

std::vector<TransitionSpec>& NodeSpec::transitions() {
    return std::get<MachineNodeSpec>(settings).transitions;
}

bool NodeSpec::plays(const std::string& clip_name) const noexcept {
    const auto* matching = as<MatchingNodeSpec>();
    return clip() == clip_name || (matching && std::ranges::count(matching->takes, clip_name, &TakeSpec::clip) > 0) ||
           std::ranges::any_of(children, [&clip_name](const NodeSpec& child) { return child.plays(clip_name); });
}

NodeSpec clip_node(std::string clip) {
    return {.settings = ClipNodeSpec{std::move(clip)}};
}

}  // namespace sinew
