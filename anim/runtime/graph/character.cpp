#include "sinew/character.h"

#include <algorithm>

#include "sinew/limits.h"
#include "sinew/names.h"
#include "graph/character_data.h"
#include "graph/compiler.h"
#include "graph/update.h"

namespace sinew {
namespace {

template <class Id>
std::optional<Id> find_id(std::span<const std::string> names, std::string_view name) {
    const int index = index_of(names, name);
    return index < 0 ? std::nullopt : std::optional(Id{index});
}

template <class Id>
std::string_view name_at(std::span<const std::string> names, Id id) {
    const auto index = static_cast<std::size_t>(id);
    return index < names.size() ? std::string_view(names[index]) : std::string_view();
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
    data.post->start(state.at(data.post_state));

    const Skeleton& skeleton = data.description.skeleton;
    std::copy(data.rest_pose.begin() + data.shape.first_channel_row(), data.rest_pose.end(), state.at(data.channels));
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    kernels().palette(rest.data(), data.description.model->skin, state.at(data.palette));
}

}  // namespace

CharacterData::CharacterData(Description source)
    : description(std::move(source)),
      shape{description.skeleton.joint_count(), description.skeleton.channel_count()},
      rest_pose(make_pose(description.skeleton.rest, description.skeleton.rest_channels)),
      neutral_pose(make_pose(std::vector<Transform>(shape.joints), std::vector<float>(shape.channels))),
      skinned_joints(description.skeleton.parents, description.model->skin) {
    for (const Clip& clip : description.clips) {
        if (!clip.samples) throw Error("clip \"" + clip.name + "\" has no samples");
        for (const Locator& locator : clip.locators) {
            if (index_of(locator_names, locator.name) < 0) locator_names.push_back(locator.name);
        }
    }
    (void)layout.add<Header>();
    Compiler::compile(description, graph, layout);
    post.emplace(description.post, description.skeleton, description.body, graph.parameter_names);
    post_state = layout.add<std::byte>(post->state_size(), 16);
    channels = layout.add<Row>(shape.rows() - shape.first_channel_row());
    palette_rows =
        (description.model->skin.size() * sizeof(Affine) + cache_line - 1) / cache_line * (cache_line / sizeof(Row));
    palette = {layout.add<Row>(palette_rows, cache_line).offset};
    if (layout.size() > 256 * limits::mebibyte) {
        throw SpecError(description.graph.origin, "the limit is 256 MiB of state for an instance");
    }
    set_first_state(*this);
}

Character make_character(Description description) {
    return Character(std::make_shared<const CharacterData>(std::move(description)));
}

const Description& parts_of(const Character& character) noexcept {
    return character.data().description;
}

const PostStage& post_stage_of(const Character& character) noexcept {
    return *character.data().post;
}

const Model& Character::model() const noexcept {
    return *data_->description.model;
}

int Character::joint_count() const noexcept {
    return data_->shape.joints;
}

std::string_view Character::name(JointId joint) const noexcept {
    return name_at(data_->description.skeleton.names, joint);
}

std::string_view Character::name(EventId event) const noexcept {
    return name_at(data_->graph.event_names, event);
}

std::optional<JointId> Character::parent(JointId joint) const noexcept {
    const std::vector<int>& parents = data_->description.skeleton.parents;
    const auto index = static_cast<std::size_t>(joint);
    if (index >= parents.size() || parents[index] == no_joint) return std::nullopt;
    return JointId{parents[index]};
}

std::optional<JointId> Character::find_joint(std::string_view name) const noexcept {
    return find_id<JointId>(data_->description.skeleton.names, name);
}

std::optional<ChannelId> Character::find_channel(std::string_view name) const noexcept {
    return find_id<ChannelId>(data_->description.skeleton.channel_names, name);
}

std::optional<EventId> Character::find_event(std::string_view name) const noexcept {
    return find_id<EventId>(data_->graph.event_names, name);
}

std::optional<LocatorId> Character::find_locator(std::string_view name) const noexcept {
    return find_id<LocatorId>(data_->locator_names, name);
}

std::optional<ParameterId> Character::find_parameter(std::string_view name) const noexcept {
    return find_id<ParameterId>(data_->graph.parameter_names, name);
}

ParameterId Character::parameter(std::string_view name) const {
    if (const std::optional<ParameterId> found = find_parameter(name)) return *found;
    throw Error(unknown_name("parameter", name, data_->graph.parameter_names));
}

}  // namespace sinew
