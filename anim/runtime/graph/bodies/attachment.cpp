#include "sinew/attachment.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "graph/character_data.h"
#include "sinew/ik.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

const AttachPoint* find_point(const Character& character, AttachPointId id) {
    const std::span<const AttachPoint> points = character.data().attach_points;
    const auto index = static_cast<std::size_t>(id);
    return index < points.size() ? &points[index] : nullptr;
}

}  // namespace

Affine model_from_point(const Character& character, std::span<const Affine> model_pose, AttachPointId id) noexcept {
    const AttachPoint* point = find_point(character, id);
    if (!point || std::cmp_greater_equal(point->joint, model_pose.size())) return {};
    return model_pose[point->joint] * point->joint_from_point;
}

int attach_point_count(const Character& character) noexcept {
    return static_cast<int>(character.data().attach_points.size());
}

std::string_view attach_point_name(const Character& character, AttachPointId point) noexcept {
    const AttachPoint* found = find_point(character, point);
    return found ? found->name : std::string_view();
}

std::optional<AttachPointId> find_attach_point(const Character& character, std::string_view name) noexcept {
    for (int point = 0; point < attach_point_count(character); ++point) {
        if (attach_point_name(character, AttachPointId{point}) == name) return AttachPointId{point};
    }
    return std::nullopt;
}

Affine world_from_point(const Instance& instance, const Workspace& workspace, AttachPointId point) noexcept {
    const std::span<const Affine> pose = workspace.model_pose(instance);
    const glm::vec4 unknown(std::numeric_limits<float>::quiet_NaN());
    if (pose.empty()) return {{unknown, unknown, unknown}};
    return to_affine(instance.placement()) * model_from_point(instance.character(), pose, point);
}

ItemId Attachments::add(const Transform& world_from_item) {
    items_.push_back({.world_from_item = to_affine(world_from_item)});
    return order_.emplace_back(ItemId{static_cast<int>(items_.size()) - 1});
}

bool Attachments::has(ItemId item) const noexcept {
    return static_cast<std::size_t>(item) < items_.size();
}

int Attachments::depth(ItemId item) const noexcept {
    int carriers = 0;
    for (auto above = carrier(item); above; above = carrier(*above)) ++carriers;
    return carriers;
}

bool Attachments::attach(ItemId item, ItemId new_carrier, AttachPointId point, const Transform& point_from_item,
                         float seconds) noexcept {
    if (!has(item) || !has(new_carrier)) return false;
    for (std::optional above = new_carrier; above; above = carrier(*above)) {
        if (*above == item) return false;
    }
    Item& hung = items_[static_cast<int>(item)];
    hung = {hung.world_from_item, new_carrier, point, point_from_item, std::nullopt, seconds};
    std::ranges::sort(order_, {}, [this](ItemId each) { return std::pair(depth(each), each); });
    return true;
}

void Attachments::detach(ItemId item, const std::optional<Transform>& world_from_item) noexcept {
    if (!has(item)) return;
    Item& freed = items_[static_cast<int>(item)];
    freed = {.world_from_item = world_from_item ? to_affine(*world_from_item) : freed.world_from_item};
}

std::optional<ItemId> Attachments::carrier(ItemId item) const noexcept {
    return has(item) ? items_[static_cast<int>(item)].carrier : std::nullopt;
}

Affine Attachments::world_from_item(ItemId item) const noexcept {
    return has(item) ? items_[static_cast<int>(item)].world_from_item : Affine{};
}

void Attachments::carry(ItemId carrier, const Instance& instance, std::span<const Affine> model_pose,
                        float seconds) noexcept {
    if (!has(carrier)) return;
    Item& body = items_[static_cast<int>(carrier)];
    if (!body.carrier) body.world_from_item = to_affine(instance.placement());
    for (Item& item : items_) {
        if (item.carrier != carrier) continue;
        const Affine point = body.world_from_item * model_from_point(instance.character(), model_pose, item.point);
        Transform offset = item.point_from_item;
        if (item.elapsed < item.ease_seconds && std::isnormal(determinant(point))) {
            if (!item.eased_from) item.eased_from = decompose(inverse(point) * item.world_from_item);
            item.elapsed += std::abs(seconds);
            offset = blend(*item.eased_from, offset, smooth_step(0.0f, item.ease_seconds, item.elapsed));
        }
        item.world_from_item = point * to_affine(offset);
    }
}

void Attachments::evaluate(std::span<Instance* const> instances, float seconds, Workspace& workspace,
                           const Ground* ground) noexcept {
    for (const ItemId id : order_) {
        const auto index = static_cast<std::size_t>(id);
        if (index >= instances.size() || !instances[index]) continue;
        Instance& instance = *instances[index];
        const Item& item = items_[index];
        if (item.carrier) {
            const glm::vec3 facing = transform_vector(item.world_from_item, forward_axis);
            instance.set_placement({item.world_from_item.translation(), heading_of(facing)});
            release_feet(instance);  // They stand on the carrier, not in the world.
        }
        instance.evaluate(workspace, item.carrier ? nullptr : ground);
        carry(id, instance, workspace.model_pose(instance), seconds);
    }
}

}  // namespace sinew
