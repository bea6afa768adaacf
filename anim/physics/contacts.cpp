#include "anim/physics/contacts.h"

#include <array>

#include "sinew/ground.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float margin = 0.004f;  ///< In body heights.

/// In body heights. The skin bulges a little between the points of its hull.
constexpr float padding = 0.003f;

/// In body heights. Parts that an animation left inside each other come apart gently.
constexpr float deepest_overlap = 0.004f;

GroundPoint ground_below(const StepSettings& settings, const glm::vec3& point) {
    const GroundPoint found = settings.ground ? settings.ground->below(point) : GroundPoint{settings.floor};
    return std::isfinite(found.height + glm::length(found.normal))
               ? GroundPoint{found.height, unit_or(found.normal, up_axis)}
               : GroundPoint{settings.floor};
}

void touch_ground(const Anatomy& anatomy, int index, const PartState& state, const StepSettings& settings,
                  std::vector<Contact>& contacts) {
    const RigidPart& part = anatomy.parts[index];
    const auto first = static_cast<std::ptrdiff_t>(contacts.size());
    const PartMotion& motion = state.motion;
    for (const glm::vec3& corner : std::span(state.hull.points).first(state.hull.count)) {
        const glm::vec3 point = motion.to_world(part, corner);
        const GroundPoint ground = ground_below(settings, point);
        const Contact contact{index, -1, point, ground.normal,
                              (point.y - ground.height) * ground.normal.y - padding * anatomy.size};
        const float speed = glm::length(motion.velocity + glm::cross(motion.spin, point - motion.centre));
        if (contact.distance > margin * anatomy.size + speed * settings.seconds) continue;
        if (std::ssize(contacts) - first < max_ground_contacts) {
            contacts.push_back(contact);
        } else if (Contact& furthest =
                       *std::ranges::max_element(contacts.begin() + first, contacts.end(), {}, &Contact::distance);
                   furthest.distance > contact.distance) {
            furthest = contact;
        }
    }
}

glm::vec3 nearest_on(const glm::vec3& from, const glm::vec3& to, const glm::vec3& point) {
    const glm::vec3 line = to - from;
    return from + line * std::clamp(glm::dot(point - from, line) / std::max(glm::dot(line, line), 1e-12f), 0.0f, 1.0f);
}

void touch_parts(const Anatomy& anatomy, std::span<const PartState> states, int index, int other,
                 std::vector<Contact>& contacts) {
    const RigidPart& a = anatomy.parts[index];
    const RigidPart& b = anatomy.parts[other];
    const PartMotion& a_motion = states[index].motion;
    const PartMotion& b_motion = states[other].motion;
    const float radii = a.core_radius + b.core_radius;
    const float reach = glm::distance(a.core_from, a.centre) + glm::distance(b.core_from, b.centre) + radii;
    if (glm::distance(a_motion.centre, b_motion.centre) > reach) return;

    const std::array a_ends{a_motion.to_world(a, a.core_from), a_motion.to_world(a, a.core_to)};
    const std::array b_ends{b_motion.to_world(b, b.core_from), b_motion.to_world(b, b.core_to)};
    glm::vec3 on_a = a_motion.centre;
    glm::vec3 on_b = b_motion.centre;
    for (int round = 0; round < 3; ++round) {
        on_b = nearest_on(b_ends[0], b_ends[1], on_a);
        on_a = nearest_on(a_ends[0], a_ends[1], on_b);
    }
    const float distance = glm::distance(on_a, on_b) - radii;
    if (distance > margin * anatomy.size) return;
    const glm::vec3 normal = unit_or(on_a - on_b, up_axis);
    contacts.push_back(
        {index, other, on_a - normal * a.core_radius, normal, std::max(distance, -deepest_overlap * anatomy.size)});
}

/// Neighbours, and trunk parts two joints apart, overlap by design: their limits keep them in order.
bool are_neighbours(const Anatomy& anatomy, int index, int earlier) {
    const int parent = anatomy.parts[index].parent;
    if (parent == earlier || anatomy.parts[parent].parent == earlier) return true;
    return earlier <= anatomy.chest && anatomy.parts[earlier].parent == parent;
}

}  // namespace

void find_contacts(const Anatomy& anatomy, std::span<const PartState> parts, const StepSettings& settings,
                   std::vector<Contact>& contacts) noexcept {
    contacts.clear();
    if (!settings.collides) return;
    const int count = static_cast<int>(parts.size());
    for (int index = 0; index < count; ++index) touch_ground(anatomy, index, parts[index], settings, contacts);
    for (int index = 1; index < count; ++index) {
        for (int other = 0; other < index && contacts.size() < max_contacts(anatomy); ++other) {
            if (!are_neighbours(anatomy, index, other)) touch_parts(anatomy, parts, index, other, contacts);
        }
    }
}

}  // namespace sinew
