#include "graph/character_data.h"

#include <algorithm>
#include <limits>

#include "core/checksum.h"
#include "core/failure.h"
#include "core/validate.h"
#include "graph/compiler.h"
#include "graph/nodes/machine.h"
#include "graph/update.h"
#include "pose/clip_samples.h"
#include "sinew/limits.h"
#include "sinew/names.h"

namespace sinew {
namespace {

Description checked(Description description) {
    validate(description);
    const PoseShape shape{description.skeleton.joint_count(), description.skeleton.channel_count()};
    for (const Clip& clip : description.clips) {
        if (!clip.samples) raise_error(Error("clip \"" + clip.name + "\" has no samples"));
        if (clip.samples->shape == shape) continue;
        raise_error(Error("clip \"" + clip.name + "\" has " + std::to_string(clip.samples->shape.joints) +
                          " joints and " + std::to_string(clip.samples->shape.channels) +
                          " channels, but the skeleton has " + std::to_string(shape.joints) + " and " +
                          std::to_string(shape.channels)));
    }
    return description;
}

void set_first_state(CharacterData& data) {
    data.first_state.resize((data.layout.size() + sizeof(Row) - 1) / sizeof(Row));
    const State state(reinterpret_cast<std::byte*>(data.first_state.data()));
    const Graph& graph = data.graph;
    for (std::size_t index = 0; index < graph.parameters.size(); ++index) {
        state[graph.parameters[index].value] = data.description.graph.parameters[index].initial;
    }
    // Every node starts valid, in play or not, since an edit may put it in the middle of a fade.
    for (const auto& entry : graph.nodes) entry.second->enter(state, 0.0f);
    graph.root->enter(state, 0.0f);
    write_plan(graph, state);
    data.modifiers->start(state.at(data.modifier_state));
    for (const Mask& mask : std::span(graph.masks).subspan(1)) std::ranges::copy(mask.rows, state.at(mask.own_rows));
    std::fill_n(state.at(data.held_channels), data.shape.channels, std::numeric_limits<float>::quiet_NaN());

    const Skeleton& skeleton = data.description.skeleton;
    std::copy(data.rest_pose.begin() + data.shape.first_channel_row(), data.rest_pose.end(), state.at(data.channels));
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    kernels().palette(rest.data(), data.description.model->skin, state.at(data.palette));
}

/// Covers all that an index or an offset in an instance's block refers to.
std::uint32_t fingerprint_of(const CharacterData& data) {
    std::string text = std::to_string(data.layout.size()) + " " + std::to_string(data.graph.plan.offset);
    const auto add = [&text](std::string_view name, double number = 0.0) {
        text.append(name).append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    const Skeleton& skeleton = data.description.skeleton;
    for (int joint = 0; joint < data.shape.joints; ++joint) add(skeleton.names[joint], skeleton.parents[joint]);
    for (const Clip& clip : data.description.clips) add(clip.name, clip.duration);
    for (const StateLayout::Kept& part : data.layout.kept()) add(part.id, part.offset);
    for (const auto& [id, machine] : data.graph.machines) add(id, machine->transition_count());
    for (const auto* names :
         {&skeleton.channel_names, &data.graph.parameter_names, &data.graph.event_names, &data.graph.mask_names}) {
        for (const std::string& name : *names) add(name);
    }
    for (const ModifierList::Entry& entry : data.modifiers->entries())
        add(entry.modifier->name(), static_cast<double>(entry.offset));
    return checksum({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

}  // namespace

CharacterData::CharacterData(Description source)
    : description(checked(std::move(source))),
      shape{description.skeleton.joint_count(), description.skeleton.channel_count()},
      rest_pose(make_pose(description.skeleton.rest, description.skeleton.rest_channels)),
      neutral_pose(make_pose(std::vector<Transform>(shape.joints), std::vector<float>(shape.channels))) {
    for (const Clip& clip : description.clips) {
        for (const Locator& locator : clip.locators) {
            if (index_of(locator_names, locator.name) < 0) locator_names.push_back(locator.name);
        }
    }

    (void)layout.add<Header>();
    Compiler::compile(description, graph, layout);
    held_channels = layout.add<float>(shape.channels);
    modifiers.emplace(description, GraphFacts{graph.parameter_names, graph.warps});
    std::vector<JointLink> links;
    links.reserve(shape.joints);
    for (int joint = 0; joint < shape.joints; ++joint) links.push_back({joint, description.skeleton.parents[joint]});
    skinned_joints = {links, description.model->skin, shape.joints};
    beyond_core = {modifiers->beyond_core(), description.model->skin, shape.joints};
    movement = Movement(description, graph);
    attach_points = compile_attach_points(description.post, description.skeleton, description.body,
                                          to_model_space(description.skeleton, description.skeleton.rest));
    modifier_state = layout.add<std::byte>(modifiers->state_size(), Modifier::state_alignment);
    channels = layout.add<Row>(shape.rows() - shape.first_channel_row());
    palette_lines = (description.model->skin.size() * sizeof(Affine) + cache_line - 1) / cache_line;
    palette = {layout.add<CacheLine>(palette_lines).offset};
    if (layout.size() > 256 * limits::mebibyte) {
        raise_error(SpecError(description.graph.origin, "the limit is 256 MiB of state for an instance"));
    }
    set_first_state(*this);
    fingerprint = fingerprint_of(*this);
}

Character make_character(Description description) {
    return Character(std::make_shared<const CharacterData>(std::move(description)));
}

Result<Character> try_make_character(Description description) noexcept {
    return attempt([&description] { return Result<Character>{make_character(std::move(description))}; });
}

}  // namespace sinew
