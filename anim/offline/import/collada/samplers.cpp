#include "import/collada/samplers.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "import/text.h"
#include "sinew/error.h"

namespace sinew::collada {
namespace {

/// Collada 1.5 has an attribute for it, and Maya's exporters an extra.
KeyCurve::Beyond beyond_of(Element sampler, const std::string& side) {
    const Element extra = sampler.parent().child("extra").child("technique").child((side + "_infinity").c_str());
    const std::string_view kind = sampler.attribute((side + "_behavior").c_str()).as_string(extra.text().get());
    if (kind == "CYCLE") return KeyCurve::Beyond::repeat;
    if (kind == "CYCLE_RELATIVE") return KeyCurve::Beyond::repeat_with_offset;
    if (kind == "OSCILLATE") return KeyCurve::Beyond::mirror;
    return kind == "GRADIENT" || kind == "LINEAR" ? KeyCurve::Beyond::slope : KeyCurve::Beyond::constant;
}

}  // namespace

Sampler::Sampler(const Document& document, Element sampler)
    : values(document.numbers(document.input(sampler, "OUTPUT"))),
      interpolations_(names_in(document.input(sampler, "INTERPOLATION"))),
      in_tangents_(document.numbers(document.input(sampler, "IN_TANGENT"))),
      out_tangents_(document.numbers(document.input(sampler, "OUT_TANGENT"))),
      before_(beyond_of(sampler, "pre")),
      after_(beyond_of(sampler, "post")) {
    const std::vector<float> seconds = document.numbers(document.input(sampler, "INPUT")).values;
    times.assign(seconds.begin(), seconds.end());
    if (values.count() >= times.size()) return;
    throw Error(fmt::format("the sampler \"{}\" has {} but {}", to_text(sampler.attribute("id").value()),
                            counted(times.size(), "time"), counted(values.count(), "value")));
}

std::string_view Sampler::interpolation(std::size_t key) const {
    if (interpolations_.empty()) return "LINEAR";
    return interpolations_[std::min(key, interpolations_.size() - 1)];
}

bool Sampler::steps() const {
    for (std::size_t key = 0; key + 1 < times.size(); ++key) {
        if (interpolation(key) != "STEP") return false;
    }
    return true;
}

/// Points forwards in time, as a curve's handles do.
glm::vec2 Sampler::handle(std::size_t key, std::size_t component, bool is_in) const {
    const std::size_t before = key > 0 ? key - 1 : key;
    const std::size_t after = std::min(key + 1, times.size() - 1);
    const auto point = [&](std::size_t at) { return glm::vec2(times[at], values[at][component]); };
    const glm::vec2 third = (is_in ? point(key) - point(before) : point(after) - point(key)) / 3.0f;
    const std::string_view kind = interpolation(is_in ? before : key);
    const Numbers& tangents = is_in ? in_tangents_ : out_tangents_;
    if (kind == "STEP") return {third.x, 0.0f};
    if (kind == "CARDINAL") return {third.x, (point(after) - point(before)).y / 6.0f};
    if ((kind != "BEZIER" && kind != "HERMITE") || key >= tangents.count() || tangents.stride < values.stride)
        return third;

    // Collada 1.4.0 gives only a tangent's value, and later versions its time too.
    const bool has_time = tangents.stride >= 2 * values.stride;
    const glm::vec2 stored = has_time ? glm::vec2(tangents[key][2 * component], tangents[key][2 * component + 1])
                                      : glm::vec2(0.0f, tangents[key][component]);
    const glm::vec2 result = kind == "HERMITE" ? stored / 3.0f : is_in ? point(key) - stored : stored - point(key);
    return {has_time ? result.x : third.x, result.y};
}

KeyCurve Sampler::curve(std::size_t component) const {
    KeyCurve result{{}, {before_}, {after_}};
    result.keys.reserve(times.size());
    for (std::size_t key = 0; key < times.size(); ++key) {
        const std::string_view kind = interpolation(key);
        const auto segment = kind == "STEP"     ? KeyCurve::Segment::hold
                             : kind == "LINEAR" ? KeyCurve::Segment::linear
                                                : KeyCurve::Segment::bezier;
        result.keys.push_back({std::isfinite(times[key]) ? times[key] : 0.0, values[key][component], segment,
                               handle(key, component, true), handle(key, component, false)});
    }
    std::ranges::stable_sort(result.keys, {}, &KeyCurve::Key::time);
    return result;
}

}  // namespace sinew::collada
