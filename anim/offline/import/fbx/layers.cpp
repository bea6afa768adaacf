#include "import/fbx/layers.h"

#include <algorithm>
#include <cmath>

#include "import/fbx/curves.h"

namespace sinew::fbx {
namespace {

/// Keeps each sign, so that a mirror stays one.
glm::vec3 signed_power(const glm::vec3& scale, float exponent) {
    return exponent > 0.0f ? glm::sign(scale) * glm::pow(glm::abs(scale), glm::vec3(exponent)) : glm::vec3(1.0f);
}

}  // namespace

glm::vec3 AnimatedProperty::at(double time) const noexcept {
    glm::vec3 result = rest_;
    for (const Layer& layer : layers_) {
        glm::vec3 value = layer.value;
        for (int axis = 0; axis < 3; ++axis) {
            if (const std::optional<KeyCurve>& curve = layer.curves[axis]) value[axis] = curve->at(time);
        }
        const float percent = layer.animated_percent ? layer.animated_percent->at(time) : layer.percent;
        const float weight = std::clamp(percent / 100.0f, 0.0f, 1.0f);
        const float kept = layer.mode == Mode::add ? 1.0f : 1.0f - weight;
        if (layer.mode == Mode::replace) {
            result = value;
        } else if (layer.meaning == Meaning::rotation) {
            const glm::quat below = from_euler(result, order_);
            const glm::quat own = from_euler(value, order_);
            result = to_euler(glm::slerp(below, layer.mode == Mode::add ? below * own : own, weight), order_);
        } else if (layer.meaning == Meaning::scale) {
            result = signed_power(result, kept) * signed_power(value, weight);
        } else {
            result = result * kept + value * weight;
        }
    }
    return result;
}

void AnimatedProperty::list_curves(std::vector<const KeyCurve*>& curves) const {
    for (const Layer& layer : layers_) {
        if (layer.animated_percent) curves.push_back(&*layer.animated_percent);
        for (const std::optional<KeyCurve>& curve : layer.curves) {
            if (curve) curves.push_back(&*curve);
        }
    }
}

Layers::Layers(const Objects& objects, const Record& take) : objects_(objects) {
    const std::vector<Objects::Link> layers = objects.parts_of(take, "AnimationLayer");
    const auto is_solo = [&objects](const Objects::Link& layer) {
        return objects.number(*layer.object, "Solo") != 0.0;
    };
    const bool has_solo = std::ranges::any_of(layers, is_solo);
    for (const Objects::Link& layer : layers) {
        const bool is_base = &layer == layers.data();
        const bool is_heard = objects.number(*layer.object, "Mute") == 0.0 && (is_base || !has_solo || is_solo(layer));
        for (const Objects::Link& node : objects.parts_of(*layer.object, "AnimationCurveNode")) {
            for (const Objects::Link& owner : objects.owners_of(*node.object)) {
                if (is_heard && !owner.property.empty())
                    uses_[owner.object][owner.property].push_back({layer.object, node.object, is_base});
            }
        }
    }
}

std::span<const Layers::Use> Layers::uses_of(const Record& object, const std::string& property) const {
    const auto properties = uses_.find(&object);
    if (properties == uses_.end()) return {};
    const auto found = properties->second.find(property);
    return found == properties->second.end() ? std::span<const Use>() : found->second;
}

std::vector<std::string> Layers::properties_of(const Record& object) const {
    std::vector<std::string> names;
    if (const auto properties = uses_.find(&object); properties != uses_.end()) {
        for (const auto& [name, uses] : properties->second) names.push_back(name);
    }
    return names;
}

std::vector<const Record*> Layers::curves_of(const Record& object) const {
    std::vector<const Record*> curves;
    for (const std::string& property : properties_of(object)) {
        for (const Use& use : uses_of(object, property)) {
            for (const Objects::Link& curve : objects_.parts_of(*use.curve_node, "AnimationCurve"))
                curves.push_back(curve.object);
        }
    }
    return curves;
}

AnimatedProperty Layers::read(const Record& object, const std::string& property, const glm::vec3& rest,
                              const RotationOrder& order) const {
    using Mode = AnimatedProperty::Mode;
    using Meaning = AnimatedProperty::Meaning;
    AnimatedProperty result;
    result.rest_ = rest;
    result.order_ = order;
    for (const Use& use : uses_of(object, property)) {
        AnimatedProperty::Layer& layer = result.layers_.emplace_back();
        const double mode = objects_.number(*use.layer, "BlendMode");
        if (!use.is_base) layer.mode = mode == 0.0 ? Mode::add : mode == 2.0 ? Mode::mix : Mode::replace;
        if (property == "Lcl Rotation" && objects_.number(*use.layer, "RotationAccumulationMode") == 0.0)
            layer.meaning = Meaning::rotation;
        if (property == "Lcl Scaling" && objects_.number(*use.layer, "ScaleAccumulationMode") == 0.0)
            layer.meaning = Meaning::scale;
        layer.percent = static_cast<float>(objects_.number(*use.layer, "Weight", 100.0));
        for (const Use& weight : layer.mode == Mode::replace ? std::span<const Use>() : uses_of(*use.layer, "Weight")) {
            for (const Objects::Link& curve : objects_.parts_of(*weight.curve_node, "AnimationCurve"))
                layer.animated_percent = read_curve(objects_, *curve.object);
        }

        layer.value = layer.mode != Mode::add ? rest : glm::vec3(layer.meaning == Meaning::scale ? 1.0f : 0.0f);
        constexpr std::array<std::string_view, 3> axes{"d|X", "d|Y", "d|Z"};
        layer.value.x = static_cast<float>(objects_.number(*use.curve_node, "d|" + property, layer.value.x));
        for (int axis = 0; axis < 3; ++axis)
            layer.value[axis] = static_cast<float>(objects_.number(*use.curve_node, axes[axis], layer.value[axis]));
        for (const Objects::Link& curve : objects_.parts_of(*use.curve_node, "AnimationCurve")) {
            // A lone number's curve is named after its property.
            const auto axis = std::ranges::find(axes, curve.property) - axes.begin();
            layer.curves[axis % 3] = read_curve(objects_, *curve.object);
        }
    }
    return result;
}

}  // namespace sinew::fbx
