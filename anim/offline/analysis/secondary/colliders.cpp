#include <algorithm>

#include "analysis/secondary/parts.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr std::size_t min_fitted_points = 8;

struct BodyPartShape {
    int joint;
    int end;  ///< The far end of a limb's bone; `no_joint` for a piece of the trunk.
    bool is_leg = false;
    std::vector<glm::vec3> points;
};

std::vector<BodyPartShape> parts_of(const BodyMap& body) {
    std::vector<BodyPartShape> parts{{body.hips, no_joint}, {body.head, no_joint}};
    for (const int joint : body.spine) parts.push_back({joint, no_joint});
    for (const int joint : body.neck) parts.push_back({joint, no_joint});
    for (const Arm& arm : body.arms) parts.push_back({arm.shoulder, arm.elbow});
    for (const Leg& leg : body.legs) {
        parts.push_back({leg.hip, leg.knee, true});
        parts.push_back({leg.knee, leg.ankle, true});
    }
    return parts;
}

/// Gives each part the vertices on which it, or a helper joint of its own, weighs most.
void gather_skin(const Analysis& analysis, std::span<const Affine> rest, const SpringsSpec& springs,
                 std::vector<BodyPartShape>& parts) {
    const Skeleton& skeleton = analysis.skeleton;
    std::vector<bool> is_apart(rest.size());
    for (const ChainSpec& chain : springs.chains) is_apart[skeleton.find_joint(chain.joints[0])] = true;
    for (const BodyPartShape& part : parts) {
        if (part.end != no_joint) is_apart[part.end] = true;
    }
    std::vector<BodyPartShape*> owners(rest.size());
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const auto own = std::ranges::find(parts, joint, &BodyPartShape::joint);
        const int parent = skeleton.parents[joint];
        owners[joint] = own != parts.end() ? &*own : is_apart[joint] || parent == no_joint ? nullptr : owners[parent];
    }
    const Model& model = *analysis.model;
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            const SkinSlot& slot = model.skin[vertex.slots[0]];
            if (owners[slot.joint])
                owners[slot.joint]->points.push_back(
                    transform_point(rest[slot.joint] * slot.joint_from_bind, vertex.position));
        }
    }
}

float quantile_of(const std::vector<glm::vec3>& points, float share, const auto& measure) {
    std::vector<float> values;
    values.reserve(points.size());
    for (const glm::vec3& point : points) values.push_back(measure(point));
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

ColliderSpec capsule_round(const BodyPartShape& part, std::span<const Affine> rest) {
    const glm::vec3 origin = rest[part.joint].translation();
    if (part.end != no_joint) {
        const glm::vec3 bone = rest[part.end].translation() - origin;
        const auto off_bone = [&](const glm::vec3& point) {
            return glm::length(across(point - origin, unit_or(bone, up_axis)));
        };
        return {.axis = bone, .radius = quantile_of(part.points, 0.7f, off_bone)};
    }
    glm::vec3 low;
    glm::vec3 high;
    for (int axis = 0; axis < 3; ++axis) {
        const auto along = [axis](const glm::vec3& point) { return point[axis]; };
        low[axis] = quantile_of(part.points, 0.02f, along);
        high[axis] = quantile_of(part.points, 0.98f, along);
    }
    // A slice of a trunk is as thick as it is deep, however thin the slice.
    const glm::vec3 half = 0.5f * (high - low);
    const float radius = std::min(half.x, half.z);
    const int longest = half.x >= std::max(half.y, half.z) ? 0 : half.y >= half.z ? 1 : 2;
    glm::vec3 reach(0.0f);
    reach[longest] = half[longest] - radius;
    return {.offset = 0.5f * (low + high) - reach - origin, .axis = 2.0f * reach, .radius = radius};
}

}  // namespace

void fit_colliders(const Analysis& analysis, std::span<const Affine> rest, SpringsSpec& springs) {
    const Skeleton& skeleton = analysis.skeleton;
    std::vector<BodyPartShape> parts = parts_of(analysis.body);
    std::erase_if(parts, [](const BodyPartShape& part) { return part.joint == no_joint; });
    gather_skin(analysis, rest, springs, parts);
    for (const BodyPartShape& part : parts) {
        if (part.points.size() < min_fitted_points) continue;
        ColliderSpec collider = capsule_round(part, rest);
        collider.name = collider.joint = skeleton.names[part.joint];
        const glm::vec3 middle = rest[part.joint].translation() + collider.offset + 0.5f * collider.axis;
        // A limb swings, so it gets further than it lies at rest.
        const float size = collider.radius + (part.end == no_joint ? 0.5f : 1.0f) * glm::length(collider.axis);
        bool is_used = false;
        for (ChainSpec& chain : springs.chains) {
            const glm::vec3 top = rest[skeleton.find_joint(chain.joints.front())].translation();
            const glm::vec3 end =
                rest[skeleton.find_joint(chain.joints.back())].translation() + chain.tip.value_or(glm::vec3(0.0f));
            // Arms would bat a skirt about, and cannot keep clear of it as a person's do.
            const bool is_arm_by_skirt = part.end != no_joint && !part.is_leg && top.y < middle.y;
            if (is_arm_by_skirt || glm::distance(top, middle) > 1.2f * glm::distance(top, end) + size) continue;
            chain.colliders.push_back(collider.name);
            is_used = true;
        }
        if (is_used) springs.colliders.push_back(std::move(collider));
    }
    springs.colliders.push_back({.name = "(floor)", .shape = ColliderShape::plane, .axis = up_axis});
    for (ChainSpec& chain : springs.chains) chain.colliders.emplace_back("(floor)");
}

}  // namespace sinew
