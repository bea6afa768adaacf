#include "import/gltf/animations.h"

#include <set>

#include <fmt/core.h>

#include "import/text.h"
#include "sinew/error.h"

namespace sinew::gltf {
namespace {

/// One sampler's keys. Each key holds `stride` numbers, or three times as many if it is cubic.
struct Sampler {
    std::vector<double> times;
    std::vector<double> numbers;
    Interpolation interpolation = Interpolation::linear;

    [[nodiscard]] std::size_t stride() const {
        return times.empty() ? 0 : numbers.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1);
    }

    template <class Value>
    [[nodiscard]] Track<Value> track(std::size_t offset = 0) const {
        const std::size_t step = stride();
        if (offset * sizeof(float) + sizeof(Value) > step * sizeof(float))
            throw Error("an animation has more key times than values");
        const auto value = [&](std::size_t element) {
            const auto n = [&](std::size_t part) {
                return static_cast<float>(numbers[element * step + offset + part]);
            };
            if constexpr (std::is_same_v<Value, glm::quat>) return glm::quat(n(3), n(0), n(1), n(2));
            if constexpr (std::is_same_v<Value, glm::vec3>) return glm::vec3(n(0), n(1), n(2));
            if constexpr (std::is_same_v<Value, float>) return n(0);
        };
        const bool is_cubic = interpolation == Interpolation::cubic;
        Track<Value> result{.interpolation = interpolation};
        for (std::size_t key = 0; key < times.size(); ++key) {
            result.add(times[key], value(is_cubic ? 3 * key + 1 : key));
            if (is_cubic) result.tangents.insert(result.tangents.end(), {value(3 * key), value(3 * key + 2)});
        }
        return result;
    }
};

Sampler read_sampler(File& file, const Json& sampler) {
    const std::string mode = sampler.value("interpolation", "LINEAR");
    if (mode != "LINEAR" && mode != "STEP" && mode != "CUBICSPLINE")
        throw Error(fmt::format("an animation has the unknown interpolation \"{}\"", mode));
    return {file.numbers(sampler.at("input"), false), file.numbers(sampler.at("output"), true),
            mode == "STEP"          ? Interpolation::step
            : mode == "CUBICSPLINE" ? Interpolation::cubic
                                    : Interpolation::linear};
}

/// What a channel animates. Its `node` is empty if that is no node.
struct Target {
    std::string node;
    std::string path;
    std::optional<double> weight;  ///< The index of the one morph weight, if it is not all of them.
};

Target target_of(const Json& channel) {
    const Json& target = channel.at("target");
    if (target.contains("node")) return {std::to_string(target.at("node").get<std::size_t>()), target.at("path")};
    const std::string pointer = target.value(Json::json_pointer("/extensions/KHR_animation_pointer/pointer"), "");
    std::string_view rest = pointer;
    if (take_word(rest, "/") != "nodes") return {};
    const std::string node(take_word(rest, "/"));
    const std::string path(take_word(rest, "/"));
    return {node, path, to_number(take_word(rest, "/"))};
}

/// From the accessors' sizes and the key times alone, which is quick.
std::string refusal_of(File& file, const Json& animation) {
    std::set<std::string> nodes;
    std::set<std::size_t> inputs;
    for (const Json& channel : animation.at("channels")) nodes.insert(target_of(channel).node);
    for (const Json& sampler : animation.at("samplers")) inputs.insert(sampler.at("input").get<std::size_t>());
    for (const std::size_t input : inputs) {
        const std::vector<double> times = file.numbers(input, false);
        const double seconds = times.empty() ? 0.0 : times.back() - times.front();
        std::string refusal = clip_refusal(std::isfinite(seconds) ? seconds : 0.0, times.size(), nodes.size());
        if (!refusal.empty()) return refusal;
    }
    return {};
}

/// glTF has no events, so Sinew's exports keep them in `extras`, where other programs put whatever they like.
std::vector<ClipEvent> events_of(const Json& animation) {
    std::vector<ClipEvent> events;
    const Json::json_pointer place("/extras/events");
    if (!animation.contains(place)) return events;
    const auto number = [](const Json& event, const char* key) {
        return event.contains(key) && event[key].is_number() ? event[key].get<float>() : 0.0f;
    };
    for (const Json& event : animation.at(place)) {
        if (event.contains("name") && event.contains("time") && event["name"].is_string() && event["time"].is_number())
            events.push_back({to_text(event["name"].get<std::string>()), event["time"].get<float>(),
                              number(event, "duration"), number(event, "value")});
    }
    return events;
}

}  // namespace

SourceClip read_animation(File& file, const Json& animation, const NodeTree& tree, SourceRig& rig) {
    SourceClip clip{.name = to_text(animation.value("name", "")),
                    .events = events_of(animation),
                    .refusal = refusal_of(file, animation)};
    if (!clip.refusal.empty()) return clip;
    std::map<int, TransformTracks> by_node;
    for (const Json& channel : animation.at("channels")) {
        const Target target = target_of(channel);
        if (target.node.empty()) {
            rig.report(Severity::warning, "tracks that animate materials, lights or cameras are not played", clip.name);
            continue;
        }
        const int node = tree.find_joint(target.node);
        const Sampler sampler =
            read_sampler(file, animation.at("samplers").at(channel.at("sampler").get<std::size_t>()));
        if (node < 0 || sampler.times.empty()) continue;
        if (target.path == "translation") {
            by_node[node].translation = sampler.track<glm::vec3>();
        } else if (target.path == "rotation") {
            by_node[node].rotation = sampler.track<glm::quat>();
        } else if (target.path == "scale") {
            by_node[node].scale = sampler.track<glm::vec3>();
        } else if (target.path == "weights") {
            for (int morph = 0; morph < std::ssize(rig.morphs); ++morph) {
                const int index = rig.morphs[morph].index;
                if (rig.morphs[morph].node != node || target.weight.value_or(index) != index) continue;
                clip.morphs.push_back({morph, sampler.track<float>(target.weight ? 0 : index)});
            }
        } else {
            rig.report(Severity::warning,
                       fmt::format("tracks of the unknown property \"{}\" are not played", target.path), clip.name);
        }
    }
    for (auto& [node, tracks] : by_node) clip.nodes.push_back({node, std::move(tracks)});
    clip.fit_to_keys();
    return clip;
}

}  // namespace sinew::gltf
