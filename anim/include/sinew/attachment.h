#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sinew/instance.h"

namespace sinew {

/// With no set-up, a character has the points `hand_left`, `hand_right`, `head` and `back`, as far as it has those
/// parts. A hand's +Z runs along the fingers, and its +Y leaves the fist on the thumb's side.
enum class AttachPointId : int {};

[[nodiscard]] int attach_point_count(const Character& character) noexcept;
[[nodiscard]] std::string_view attach_point_name(const Character& character, AttachPointId point) noexcept;
[[nodiscard]] std::optional<AttachPointId> find_attach_point(const Character& character,
                                                             std::string_view name) noexcept;

/// `workspace` must be where `instance` was just evaluated. If it is not, every number is NaN.
[[nodiscard]] Affine world_from_point(const Instance& instance, const Workspace& workspace,
                                      AttachPointId point) noexcept;

/// The same in model space, from a pose that the host has kept. The identity for an unknown point.
[[nodiscard]] Affine model_from_point(const Character& character, std::span<const Affine> model_pose,
                                      AttachPointId id) noexcept;

/// Counts from 0, in the order that items were added.
enum class ItemId : int {};

/// Characters and props that carry one another. Each is placed after its carrier, so nothing trails by a frame.
/// It holds no pointers, and copies are independent. Only `add` allocates.
class Attachments {
public:
    ItemId add(const Transform& world_from_item = {});

    /// Hangs `item` on a point of the character `carrier`, easing there from where it is over `seconds`.
    /// Gives false, and changes nothing, if an id is unknown or the item would carry itself.
    [[nodiscard]] bool attach(ItemId item, ItemId carrier, AttachPointId point, const Transform& point_from_item = {},
                              float seconds = 0.0f) noexcept;

    /// Leaves it where it is, or puts it at `world_from_item`.
    void detach(ItemId item, const std::optional<Transform>& world_from_item = {}) noexcept;

    [[nodiscard]] std::optional<ItemId> carrier(ItemId item) const noexcept;

    /// Draw with this: a carried character leans with its carrier, while its `Placement` stays upright.
    [[nodiscard]] Affine world_from_item(ItemId item) const noexcept;

    /// Places every item and evaluates the characters among them, in place of `Instance::evaluate`.
    /// `instances` is by item: null, or left off the end, for a prop. Update them first.
    void evaluate(std::span<Instance* const> instances, float seconds, Workspace& workspace,
                  const Ground* ground = nullptr) noexcept;

    /// For hosts that evaluate characters themselves: take them in this order, and call `carry` after each.
    [[nodiscard]] std::span<const ItemId> order() const noexcept { return order_; }

    /// Places what hangs directly from `carrier`, given its model-space joints.
    void carry(ItemId carrier, const Instance& instance, std::span<const Affine> model_pose, float seconds) noexcept;

private:
    struct Item {
        Affine world_from_item;
        std::optional<ItemId> carrier;
        AttachPointId point{};
        Transform point_from_item;
        std::optional<Transform> eased_from;  ///< In the point's space, once that is known.
        float ease_seconds = 0.0f;
        float elapsed = 0.0f;
    };

    [[nodiscard]] bool has(ItemId item) const noexcept;
    [[nodiscard]] int depth(ItemId item) const noexcept;

    std::vector<Item> items_;
    std::vector<ItemId> order_;
};

}  // namespace sinew
