#include "import/fbx/takes.h"

#include <algorithm>
#include <limits>

#include "import/fbx/layers.h"
#include "import/formats/curve_sampler.h"
#include "import/text.h"
#include "sinew/limits.h"

namespace sinew::fbx {
namespace {

/// 0 if the file does not say.
double frame_rate_of(const Objects& objects) {
    constexpr double ntsc = 1000.0 / 1001.0;
    constexpr std::size_t custom = 14;
    constexpr std::array rates{0.0,  120.0, 100.0,  60.0,      50.0, 48.0, 30.0, 30.0,      30 * ntsc, 30 * ntsc,
                               25.0, 24.0,  1000.0, 24 * ntsc, 0.0,  96.0, 72.0, 60 * ntsc, 120 * ntsc};
    const Record& settings = objects.file.root().child("GlobalSettings");
    const double mode = objects.number(settings, "TimeMode");
    if (!(mode >= 0.0 && mode < rates.size())) return 0.0;
    const double rate =
        mode == custom ? objects.number(settings, "CustomFrameRate") : rates[static_cast<std::size_t>(mode)];
    // Milliseconds are a way of showing time, and no rate to sample at.
    return rate >= 1.0 && rate < 1000.0 ? rate : 0.0;
}

struct Span {
    double first = std::numeric_limits<double>::infinity();
    double last = -std::numeric_limits<double>::infinity();

    void add(double time) {
        first = std::min(first, time);
        last = std::max(last, time);
    }
    [[nodiscard]] bool is_empty() const { return !(first <= last); }
    [[nodiscard]] double length() const { return is_empty() ? 0.0 : last - first; }
};

/// Where a take's keys lie, which is quick to find and decides how it is read.
struct KeySurvey {
    Span keys;    ///< Of curves with more than one: a lone key holds for all time.
    Span motion;  ///< Between which any value changes.
    bool has_keys = false;
    bool extrapolates = false;
    std::size_t nodes = 0;
    std::vector<double> busiest;  ///< The times of the curve that has the most.

    void add(const Objects& objects, const Record& curve) {
        std::vector<double> times = curve.child("KeyTime").numbers();
        const std::vector<double> values = curve.child("KeyValueFloat").numbers();
        has_keys = has_keys || !times.empty();
        extrapolates =
            extrapolates || curve.child("Pre-Extrapolation").has_list || curve.child("Post-Extrapolation").has_list;
        for (double& time : times) time = objects.seconds(time);
        for (std::size_t key = 1; key < std::min(times.size(), values.size()); ++key) {
            for (const double time : {times[key - 1], times[key]}) {
                keys.add(time);
                if (values[key] != values[key - 1]) motion.add(time);
            }
        }
        if (times.size() > busiest.size()) busiest = std::move(times);
    }

    [[nodiscard]] std::string refusal(const Span& span) const {
        const auto frames =
            std::ranges::count_if(busiest, [&](double time) { return time >= span.first && time <= span.last; });
        return clip_refusal(span.length(), frames, nodes);
    }
};

class TakeReader {
public:
    TakeReader(const Objects& objects, const Record& take, std::span<const Record* const> models,
               std::span<const ShapeChannel> shapes, SourceRig& rig)
        : objects_(objects),
          take_(take),
          layers_(objects, take),
          models_(models),
          shapes_(shapes),
          rig_(rig),
          clip_{.name = object_name(take), .frame_rate = frame_rate_of(objects), .keeps_outer_keys = true} {}

    void read() && {
        const KeySurvey survey = survey_keys();
        if (!survey.has_keys) return;
        const Span range = choose_range(survey);
        clip_.start = range.first;
        clip_.duration = range.length();
        clip_.refusal = survey.refusal(range);
        if (clip_.refusal.empty()) {
            // Motion outside the range is kept too, for a character file to reach.
            const Span whole{std::min(range.first, survey.motion.first), std::max(range.last, survey.motion.last)};
            const Span covered = survey.refusal(whole).empty() ? whole : range;
            CurveSampler sampler(clip_, covered.first, covered.last);
            for (int node = 0; node < std::ssize(models_); ++node) add_transform(node, sampler);
            for (const ShapeChannel& shape : shapes_) add_shape(shape, sampler);
            add_properties(sampler);
            if (clip_.nodes.empty() && clip_.morphs.empty()) return;
        }
        rig_.clips.push_back(std::move(clip_));
    }

private:
    [[nodiscard]] KeySurvey survey_keys() const {
        KeySurvey survey;
        const auto add = [&](const Record& object) {
            const std::vector<const Record*> curves = layers_.curves_of(object);
            for (const Record* curve : curves) survey.add(objects_, *curve);
            return !curves.empty();
        };
        for (const Record* model : models_) survey.nodes += add(*model) ? 1 : 0;
        for (const ShapeChannel& shape : shapes_) add(*shape.record);
        return survey;
    }

    Span choose_range(const KeySurvey& survey) {
        const Span keys = survey.keys.is_empty() ? Span{0.0, 0.0} : survey.keys;
        const double start = objects_.seconds(objects_.number(take_, "LocalStart"));
        const double stop = objects_.seconds(objects_.number(take_, "LocalStop"));
        if (start == 0.0 && stop == 0.0) return keys;
        // A range that misses every key is left over from some other take.
        const bool misses = std::min(stop, keys.last) - std::max(start, keys.first) < 1e-6;
        if (!misses || start == stop || survey.motion.is_empty() || survey.extrapolates)
            return {start, std::max(start, stop)};
        rig_.report(Severity::warning, "every key lies outside the take's range, so the clip spans its keys instead",
                    clip_.name);
        return keys;
    }

    void add_transform(int node, CurveSampler& sampler) {
        const Record& model = *models_[node];
        LocalTransform local(objects_, model);
        std::vector<std::pair<glm::vec3*, AnimatedProperty>> animated;
        for (const std::string& name : layers_.properties_of(model)) {
            const auto index = std::ranges::find(LocalTransform::names, name) - LocalTransform::names.begin();
            if (index == std::ssize(LocalTransform::names)) continue;
            animated.emplace_back(&local.values[index], layers_.read(model, name, local.values[index], local.order));
        }
        std::vector<const KeyCurve*> curves;
        bool leaves_rest = false;
        for (const auto& [value, property] : animated) {
            property.list_curves(curves);
            leaves_rest = leaves_rest || glm::distance(property.at(clip_.start), *value) > 1e-4f;
        }
        if (curves.empty() && !leaves_rest) return;
        clip_.nodes.push_back({node, sampler.transforms(curves, [&](double time) {
                                   for (const auto& [value, property] : animated) *value = property.at(time);
                                   return local.composed();
                               })});
    }

    void add_shape(const ShapeChannel& shape, CurveSampler& sampler) {
        const AnimatedProperty percent = layers_.read(*shape.record, "DeformPercent", glm::vec3(0.0f));
        std::vector<const KeyCurve*> curves;
        percent.list_curves(curves);
        for (std::size_t index = 0; index < shape.morphs.size() && !curves.empty(); ++index) {
            clip_.morphs.push_back({shape.morphs[index], sampler.numbers(curves, [&](double time) {
                                        return shape.weight(index, percent.at(time).x);
                                    })});
        }
    }

    void add_properties(CurveSampler& sampler) {
        std::map<std::string, int> holders;
        for (const Record* model : models_) {
            for (const std::string& name : layers_.properties_of(*model)) ++holders[name];
        }
        for (int node = 0; node < std::ssize(models_); ++node) {
            for (const std::string& name : layers_.properties_of(*models_[node])) {
                const Record* entry = objects_.property(*models_[node], name);
                if (entry == nullptr || entry->text(3).find('U') == std::string::npos) continue;
                const AnimatedProperty property =
                    layers_.read(*models_[node], name, objects_.vector(*models_[node], name));
                std::vector<const KeyCurve*> curves;
                property.list_curves(curves);
                // Tools key their own bookkeeping on every joint, at one value.
                if (curves.empty() || (holders[name] > 1 && std::ranges::none_of(curves, &KeyCurve::moves))) continue;
                const bool is_vector = entry->text(1).starts_with("Vector") || entry->text(1).starts_with("Color");
                for (int axis = 0; axis < (is_vector ? 3 : 1); ++axis) {
                    const int channel =
                        property_channel(node, to_text(name) + (is_vector ? std::string{'.', "xyz"[axis]} : ""));
                    if (channel < 0) continue;
                    clip_.morphs.push_back(
                        {channel, sampler.numbers(curves, [&](double time) { return property.at(time)[axis]; })});
                }
            }
        }
    }

    /// -1 if there is no room for another.
    int property_channel(int node, const std::string& name) {
        const auto known = std::ranges::find_if(rig_.morphs, [&](const SourceMorph& morph) {
            return morph.is_property && morph.node == node && morph.name == name;
        });
        if (known != rig_.morphs.end()) return static_cast<int>(known - rig_.morphs.begin());
        if (rig_.morphs.size() < limits::morph_targets)
            return rig_.add_morph({.name = name, .node = node, .index = -1, .is_property = true});
        rig_.report(Severity::warning, "its custom properties past the limit of 1024 channels are left out");
        return -1;
    }

    const Objects& objects_;
    const Record& take_;
    Layers layers_;
    std::span<const Record* const> models_;
    std::span<const ShapeChannel> shapes_;
    SourceRig& rig_;
    SourceClip clip_;
};

}  // namespace

void read_takes(const Objects& objects, std::span<const Record* const> models, std::span<const ShapeChannel> shapes,
                SourceRig& rig) {
    for (const Record* take : objects.all("AnimationStack")) TakeReader(objects, *take, models, shapes, rig).read();
}

}  // namespace sinew::fbx
