#include "import/collada/clips.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <set>

#include <fmt/core.h>

#include "import/collada/samplers.h"
#include "import/formats/curve_sampler.h"
#include "import/text.h"

namespace sinew::collada {
namespace {

struct ClipPlan {
    std::string name;
    std::vector<Element> channels;
    std::optional<double> start;
    std::optional<double> end;
};

void add_channels(Element animation, std::vector<Element>& channels) {
    animation.find_node([&channels](Element element) {
        if (std::string_view(element.name()) == "channel") channels.push_back(element);
        return false;
    });
}

/// False if one of them was there already.
bool add_targets(std::span<const Element> channels, std::set<std::string_view>& targets) {
    bool are_new = true;
    for (const Element channel : channels) are_new &= targets.insert(channel.attribute("target").value()).second;
    return are_new;
}

/// Most files have an <animation> for each node, and some one for each clip. Neighbours that animate different things
/// are one clip.
std::vector<ClipPlan> implied_clips(const Document& document) {
    std::vector<ClipPlan> plans;
    std::set<std::string_view> taken;
    const std::vector<Element> top = document.all("library_animations", "animation");
    for (std::deque<Element> pending(top.begin(), top.end()); !pending.empty();) {
        const Element animation = pending.front();
        pending.pop_front();
        std::vector<Element> channels;
        add_channels(animation, channels);
        if (std::set<std::string_view> own; !add_targets(channels, own)) {
            channels.assign(animation.children("channel").begin(), animation.children("channel").end());
            pending.insert(pending.begin(), animation.children("animation").begin(),
                           animation.children("animation").end());
        }
        if (channels.empty()) continue;
        if (!add_targets(channels, taken) || plans.empty()) {
            plans.push_back({to_text(animation.attribute("name").value())});
            taken.clear();
            add_targets(channels, taken);
        }
        plans.back().channels.insert(plans.back().channels.end(), channels.begin(), channels.end());
    }
    return plans;
}

std::vector<ClipPlan> listed_clips(const Document& document) {
    std::vector<ClipPlan> plans;
    for (const Element clip : document.all("library_animation_clips", "animation_clip")) {
        ClipPlan plan{to_text(clip.attribute("name").as_string(clip.attribute("id").value())),
                      {},
                      to_number(clip.attribute("start").value()),
                      to_number(clip.attribute("end").value())};
        for (const Element instance : clip.children("instance_animation"))
            add_channels(document.find(instance.attribute("url").value(), "animation"), plan.channels);
        // A clip that lists no animations is a range of them all.
        if (!clip.child("instance_animation")) {
            for (const Element animation : document.all("library_animations", "animation"))
                add_channels(animation, plan.channels);
        }
        if (!plan.channels.empty()) plans.push_back(std::move(plan));
    }
    return plans;
}

/// A channel's target, such as "hips/rotateX.ANGLE", "hips/matrix(3)(0)" or "smile-weights(2)".
struct Address {
    Address(const Document& document, std::string_view target) {
        const std::size_t last_slash = target.rfind('/') + 1;
        const std::size_t dot = target.rfind('.');
        // Ids and sids may hold dots, so only a known member counts as one.
        constexpr std::array<std::string_view, 4> members{"X", "Y", "Z", "ANGLE"};
        const auto member = std::ranges::find(members, dot == std::string_view::npos ? "" : target.substr(dot + 1));
        if (member != members.end()) {
            indices.push_back(member - members.begin());
            target = target.substr(0, dot);
        } else if (const std::size_t bracket = target.find('(', last_slash); bracket != std::string_view::npos) {
            std::string_view rest = target.substr(bracket);
            while (const auto index = to_number(take_word(rest, "()"))) indices.push_back(std::llround(*index));
            target = target.substr(0, bracket);
        }
        const std::string_view id = take_word(target, "/");
        element = document.find(id, "node");
        if (!element) element = document.find(id, "");
        for (std::string_view next; !(next = take_word(target, "/")).empty(); sid = next) {
            if (!sid.empty()) element = find_under(element, "sid", sid);
        }
    }

    Element element;
    std::string_view sid;
    std::vector<std::size_t> indices;
};

struct Channel {
    Address address;
    Sampler sampler;
};

/// The keys of a whole matrix are poses: each is split, and the rotations between them stay rotations.
TransformTracks matrix_tracks(const Sampler& sampler) {
    TransformTracks tracks;
    for (std::size_t key = 0; key < sampler.times.size(); ++key) {
        const Transform pose = split_matrix(matrix_from(sampler.values[key]));
        tracks.translation.add(sampler.times[key], pose.translation);
        tracks.rotation.add(sampler.times[key], pose.rotation);
        tracks.scale.add(sampler.times[key], pose.scale);
    }
    tracks.translation.interpolation = tracks.rotation.interpolation = tracks.scale.interpolation =
        sampler.steps() ? Interpolation::step : Interpolation::linear;
    return tracks;
}

/// Exporters disagree on whether "(3)(0)" gives the row or the column first. Most mean the column, but a matrix's last
/// row never holds a translation.
bool puts_rows_first(std::span<const Channel* const> channels) {
    return std::ranges::any_of(channels, [](const Channel* channel) {
        const std::vector<std::size_t>& indices = channel->address.indices;
        return indices.size() == 2 && indices[0] < 3 && indices[1] == 3 &&
               std::ranges::any_of(channel->sampler.values.values, [](float value) { return value != 0.0f; });
    });
}

TransformTracks node_tracks(std::vector<TransformStep> steps, std::span<const Channel* const> channels,
                            CurveSampler& sampler) {
    const bool rows_first = puts_rows_first(channels);
    std::deque<std::pair<float*, KeyCurve>> numbers;
    std::vector<std::pair<TransformStep*, TransformTracks>> matrices;
    std::vector<const KeyCurve*> curves;
    for (const Channel* channel : channels) {
        TransformStep& step = *std::ranges::find(steps, channel->address.sid, &TransformStep::sid);
        const std::vector<std::size_t>& indices = channel->address.indices;
        const std::size_t stride = channel->sampler.values.stride;
        if (step.kind == TransformStep::Kind::matrix && indices.empty() && stride == 16) {
            matrices.emplace_back(&step, matrix_tracks(channel->sampler));
            if (steps.size() == 1 && channels.size() == 1) {
                sampler.add_keys(channel->sampler.times);
                return std::move(matrices.back().second);
            }
        }
        std::size_t first = indices.empty() ? 0 : indices[0];
        if (indices.size() == 2) first = rows_first ? 4 * indices[0] + indices[1] : 4 * indices[1] + indices[0];
        if (indices.empty() && stride == 1 && step.kind == TransformStep::Kind::rotate) first = 3;
        for (std::size_t component = 0; component < stride && first < 16 && first + component < 16; ++component) {
            curves.push_back(
                &numbers.emplace_back(&step.numbers[first + component], channel->sampler.curve(component)).second);
        }
    }
    return sampler.transforms(curves, [&](double time) {
        for (const auto& [number, curve] : numbers) *number = curve.at(time);
        for (const auto& [step, tracks] : matrices) {
            const Affine matrix = to_affine(tracks.at(time));
            for (int at = 0; at < 12; ++at) step->numbers[at] = matrix.rows[at / 4][at % 4];
        }
        return split_matrix(product(steps));
    });
}

/// Gives whether the channel is a morph's. Blender addresses a weight by its target's geometry.
bool add_weights(const Channel& channel, const Scene& scene, CurveSampler& sampler, SourceClip& clip) {
    const Address& address = channel.address;
    bool is_found = false;
    for (const auto& [geometry, morph] : scene.morphs) {
        std::size_t first = std::ranges::find(morph.targets, address.element) - morph.targets.begin();
        const bool names_weights = address.element == morph.weights || address.element.parent() == morph.weights;
        if (address.element && names_weights) first = address.indices.empty() ? 0 : address.indices[0];
        for (std::size_t part = 0; part < channel.sampler.values.stride && first < morph.targets.size();
             ++part, ++first) {
            const KeyCurve curve = channel.sampler.curve(part);
            const Track<float> track =
                sampler.numbers(std::array{&curve}, [&curve](double time) { return curve.at(time); });
            for (const auto& [node, first_channel] : morph.first_channels)
                clip.morphs.push_back({first_channel + static_cast<int>(first), track});
            is_found = true;
        }
    }
    return is_found;
}

SourceClip read_clip(const Document& document, const Scene& scene, const ClipPlan& plan, SourceRig& rig) {
    std::vector<Channel> channels;
    double first = std::numeric_limits<double>::infinity();
    double last = -first;
    for (const Element element : plan.channels) {
        const std::string_view url = element.attribute("source").value();
        const Element beside =
            url.empty() ? Element() : element.parent().find_child_by_attribute("sampler", "id", url.data() + 1);
        Sampler sampler(document, beside ? beside : document.find(url, "sampler"));
        for (const double time : sampler.times) {
            if (sampler.times.size() < 2 || !std::isfinite(time)) continue;
            first = std::min(first, time);
            last = std::max(last, time);
        }
        if (!sampler.times.empty())
            channels.push_back({{document, element.attribute("target").value()}, std::move(sampler)});
    }
    if (!(first <= last)) first = last = 0.0;
    // Some exporters give every clip a range of no length.
    if (plan.end.value_or(last) > plan.start.value_or(0.0) && (plan.start || plan.end)) {
        first = plan.start.value_or(0.0);
        last = plan.end.value_or(last);
    }
    SourceClip clip{
        .name = plan.name, .start = first, .duration = last - first, .refusal = clip_refusal(last - first, 0, 0)};
    if (!clip.refusal.empty()) return clip;

    CurveSampler sampler(clip, first, last);
    std::map<int, std::pair<const Scene::Node*, std::vector<const Channel*>>> by_node;
    for (const Channel& channel : channels) {
        const auto node = scene.nodes.find(channel.address.element);
        if (node != scene.nodes.end() &&
            std::ranges::count(node->second.steps, channel.address.sid, &TransformStep::sid) > 0) {
            for (const int use : node->second.uses) {
                by_node[use].first = &node->second;
                by_node[use].second.push_back(&channel);
            }
        } else if (!add_weights(channel, scene, sampler, clip)) {
            rig.report(Severity::warning, "channels that animate neither a node's transform nor a morph are not played",
                       clip.name);
        }
    }
    for (const auto& [use, node] : by_node)
        clip.nodes.push_back({use, node_tracks(node.first->steps, node.second, sampler)});
    return clip;
}

}  // namespace

void read_clips(const Document& document, const Scene& scene, SourceRig& rig) {
    std::vector<ClipPlan> plans = listed_clips(document);
    const bool are_listed = !plans.empty();
    if (!are_listed) plans = implied_clips(document);
    for (const ClipPlan& plan : plans) {
        SourceClip clip = read_clip(document, scene, plan, rig);
        clip.name_is_arbitrary = !are_listed && plans.size() == 1;
        if (!clip.nodes.empty() || !clip.morphs.empty() || !clip.refusal.empty()) rig.clips.push_back(std::move(clip));
    }
}

}  // namespace sinew::collada
