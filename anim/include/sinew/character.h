#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sinew/model.h"

namespace sinew {

// Ids count from 0 and belong to the character that gave them. Look them up once, not each frame.
enum class JointId : int {};
enum class ChannelId : int {};
enum class ParameterId : int {};
enum class EventId : int {};
enum class LocatorId : int {};
enum class ClipId : int {};
enum class LayerId : int {};  ///< 0 is the base layer, which every character has.
enum class MaskId : int {};
enum class StateId : int {};  ///< Within one layer.

struct CharacterData;
struct Description;

/// A skeleton with its model, clips and graph. Immutable: copies are cheap and share it, and so may threads.
/// Names stay valid while any copy, or any instance of it, lives.
class Character {
public:
    explicit Character(std::shared_ptr<const CharacterData> data) noexcept : data_(std::move(data)) {}

    [[nodiscard]] const Model& model() const noexcept;
    /// What it was made from; see sinew/description.h. Change a copy to make another character.
    [[nodiscard]] const Description& description() const noexcept;

    // Each list is in the order of its ids.
    [[nodiscard]] std::span<const std::string> joint_names() const noexcept;
    [[nodiscard]] std::span<const std::string> channel_names() const noexcept;
    [[nodiscard]] std::span<const std::string> clip_names() const noexcept;
    [[nodiscard]] std::span<const std::string> event_names() const noexcept;
    [[nodiscard]] std::span<const std::string> parameter_names() const noexcept;
    [[nodiscard]] std::span<const std::string> layer_names() const noexcept;
    [[nodiscard]] std::span<const std::string> mask_names() const noexcept;
    /// Empty if the layer's root is no state machine.
    [[nodiscard]] std::span<const std::string> state_names(LayerId layer) const noexcept;

    /// Parents come before their children.
    [[nodiscard]] int joint_count() const noexcept;
    [[nodiscard]] std::string_view name(JointId joint) const noexcept;
    [[nodiscard]] std::optional<JointId> parent(JointId joint) const noexcept;
    [[nodiscard]] std::string_view name(EventId event) const noexcept;
    [[nodiscard]] std::string_view name(ClipId clip) const noexcept;
    /// Seconds; 0 for an unknown id.
    [[nodiscard]] float duration(ClipId clip) const noexcept;

    [[nodiscard]] std::optional<JointId> find_joint(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<ChannelId> find_channel(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<ClipId> find_clip(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<LayerId> find_layer(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<MaskId> find_mask(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<StateId> find_state(LayerId layer, std::string_view name) const noexcept;
    [[nodiscard]] std::optional<EventId> find_event(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<LocatorId> find_locator(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<ParameterId> find_parameter(std::string_view name) const noexcept;

    /// As `find_parameter`, but throws Error, naming the nearest parameter, if there is none.
    [[nodiscard]] ParameterId parameter(std::string_view name) const;

    /// Opaque to other programs.
    [[nodiscard]] const CharacterData& data() const noexcept { return *data_; }

private:
    std::shared_ptr<const CharacterData> data_;
};

}  // namespace sinew
