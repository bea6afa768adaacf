#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "sinew/model.h"

namespace sinew {

// Ids count from 0 and belong to the character that gave them. Look them up once, not each frame.
enum class JointId : int {};
enum class ChannelId : int {};
enum class ParameterId : int {};
enum class EventId : int {};
enum class LocatorId : int {};

struct CharacterData;

/// A skeleton with its model, clips and graph. Immutable: copies are cheap and share it, and so may threads.
/// Names stay valid while any copy, or any instance of it, lives.
class Character {
public:
    explicit Character(std::shared_ptr<const CharacterData> data) noexcept : data_(std::move(data)) {}

    [[nodiscard]] const Model& model() const noexcept;

    /// Parents come before their children.
    [[nodiscard]] int joint_count() const noexcept;
    [[nodiscard]] std::string_view name(JointId joint) const noexcept;
    [[nodiscard]] std::optional<JointId> parent(JointId joint) const noexcept;
    [[nodiscard]] std::string_view name(EventId event) const noexcept;

    [[nodiscard]] std::optional<JointId> find_joint(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<ChannelId> find_channel(std::string_view name) const noexcept;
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
