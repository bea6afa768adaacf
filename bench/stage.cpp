#include "bench/stage.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "compress/compress.h"
#include "pose/compressed_samples.h"
#include "project/queries.h"
#include "sinew/description.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"
#include "sinew/project.h"

namespace sinew::bench {
namespace {

constexpr float min_moving_speed = 0.05f;

NodeSpec looping(const Clip& clip, float at) {
    return {.settings = ClipNodeSpec{.clip = clip.name, .loops = 0}, .at = {at, 0.0f}};
}

/// Stands at 0, and otherwise plays `moving` on the parameter `speed`.
GraphSpec stand_or_move(std::vector<NodeSpec> gaits, bool by_velocity = false) {
    NodeSpec moving{.name = "move",
                    .settings = BlendNodeSpec{.x = {"speed", 0.0f, 0.1f}, .by_velocity = by_velocity},
                    .children = std::move(gaits)};
    const NodeSpec machine{
        .settings = MachineNodeSpec{.transitions = {{"stand", "move", {{"speed", Comparison::greater}}},
                                                    {"move", "stand", {{"speed", Comparison::at_most}}}}},
        .children = {{.name = "stand", .settings = EmptyNodeSpec{}}, std::move(moving)}};
    return {.parameters = {{"speed"}}, .layers = {{.root = machine}}};
}

Staging staged(Description description, GraphSpec graph, std::function<float(float chance)> speed,
               bool locks_feet = false) {
    description.graph = std::move(graph);
    description.post = {};
    description.post.lock_feet = locks_feet;
    return {make_character(std::move(description)), [speed = std::move(speed)](Instance& instance, float chance) {
                instance.set(ParameterId{0}, speed(chance));
            }};
}

}  // namespace

std::vector<Instance> Staging::instances(std::size_t count) const {
    std::mt19937 random(1);
    std::uniform_real_distribution chance(0.0f, 1.0f);
    std::vector<Instance> made(count, Instance(character));
    for (Instance& instance : made) {
        direct(instance, chance(random));
        instance.update(1.0 + 10.0 * chance(random));
    }
    return made;
}

std::vector<Part> Staging::parts(std::size_t count) const {
    std::vector<Part> made;
    for (const Instance& instance : instances(count)) {
        Part& part = made.emplace_back();
        for (const PlayingClip& playing : playing_clips(instance)) {
            const std::vector<Clip>& clips = character.description().clips;
            const int index = static_cast<int>(playing.clip);
            const Clip& clip = clips[index];
            if (clip.is_additive()) {
                part.additive_clip =
                    static_cast<int>(std::ranges::find(clips, clip.additive_reference, &Clip::name) - clips.begin());
            } else if (playing.layer > LayerId{}) {
                part.masked_clip = index;
            } else {
                part.clips.push_back(index);
                part.weights.push_back(playing.weight);
                part.phase = playing.time / std::max(clip.duration, frame_seconds);
            }
        }
    }
    return made;
}

Stage::Stage(const Subject& subject) : project(subject.project), character(project.character) {
    const Description& description = project.character.description();
    workload = {description.skeleton, description.model->skin};
    // A rig with no mesh still gets a palette to fill.
    for (int joint = 0; joint < description.skeleton.joint_count() && description.model->skin.empty(); ++joint)
        workload.skin.push_back({joint});
    for (int clip = 0; clip < static_cast<int>(description.clips.size()); ++clip) {
        workload.clips.push_back(raw_clip(project, clip));
        if (!description.clips[clip].is_additive()) order.push_back(clip);
    }
    if (order.empty()) throw Error("the benchmarks need a character with a clip");
    std::stable_partition(order.begin(), order.end(),
                          [&](int clip) { return glm::length(description.clips[clip].velocity()) > min_moving_speed; });
    for (std::size_t index = 0; order.size() < 3; ++index) order.push_back(order[index]);

    Description with_palette = description;
    if (description.model->skin.empty()) with_palette.model = std::make_shared<Model>(Model{.skin = workload.skin});
    character = make_character(std::move(with_palette));
    peers = peer_runtimes(workload);
}

Staging Stage::locomotion(bool locks_feet) const {
    const Description& description = character.description();
    const Clip& first = description.clips[order[0]];
    const Clip& second = description.clips[order[1]];
    glm::vec2 speeds(glm::length(first.velocity()), glm::length(second.velocity()));
    const bool by_velocity = std::abs(speeds.x - speeds.y) > min_moving_speed;
    if (!by_velocity) speeds = {1.0f, 2.0f};
    const auto speed = [speeds](float chance) { return glm::mix(speeds.x, speeds.y, 0.1f + 0.8f * chance); };
    return staged(description, stand_or_move({looping(first, speeds.x), looping(second, speeds.y)}, by_velocity), speed,
                  locks_feet);
}

Staging Stage::compressed_locomotion() const {
    Staging staging = locomotion();
    Description description = staging.character.description();
    for (const int clip : {order[0], order[1]}) {
        const auto bytes =
            compress_clip(workload.clips[clip], description.skeleton, *description.model, default_precision);
        description.clips[clip].samples = std::make_shared<ClipSlot>(
            load_compressed_samples(bytes, {description.skeleton.joint_count(), description.skeleton.channel_count()}));
    }
    staging.character = make_character(std::move(description));
    return staging;
}

Staging Stage::layers() const {
    Description description = character.description();
    add_difference_clip(description, description.clips[order[1]].name);

    NodeSpec three{.settings = AverageNodeSpec{}};
    for (int index = 0; index < 3; ++index) three.children.push_back(looping(description.clips[order[index]], 0.0f));
    three.children[0].weight = {"speed"};
    NodeSpec gesture = looping(description.clips[order.back()], 0.0f);
    gesture.as<ClipNodeSpec>()->sync = "none";
    const GraphSpec graph{.parameters = {{"speed"}},
                          .masks = {upper_body_mask(description, "upper")},
                          .layers = {{.root = three},
                                     {.mask = "upper", .root = gesture},
                                     {.mode = LayerMode::additive, .root = looping(description.clips.back(), 0.0f)}}};
    Staging staging = staged(std::move(description), graph, [](float chance) { return 0.5f + chance; });
    staging.mask = mask_weights(graph.masks[0], staging.character);
    return staging;
}

Staging Stage::sources() const {
    const Description& description = character.description();
    std::vector<NodeSpec> all;
    all.reserve(order.size());
    for (const int clip : order) all.push_back(looping(description.clips[clip], static_cast<float>(all.size() + 1)));
    const auto pairs = static_cast<float>(order.size() - 1);
    return staged(description, stand_or_move(all), [pairs](float chance) { return std::floor(chance * pairs) + 1.5f; });
}

}  // namespace sinew::bench
