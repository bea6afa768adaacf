#pragma once

#include <vector>

#include "anim/physics/simulation.h"

namespace sinew {

/// A place where a part touches something, or may within the step.
struct Contact {
    int part = 0;
    int other = -1;          ///< A part, or -1 for the ground.
    glm::vec3 point{0.0f};   ///< On `part`.
    glm::vec3 normal{0.0f};  ///< Towards `part`.
    float distance = 0.0f;   ///< Negative when they overlap.
};

constexpr int max_ground_contacts = 6;  ///< For each part.

[[nodiscard]] inline std::size_t max_contacts(const Anatomy& anatomy) noexcept {
    return anatomy.parts.size() * (max_ground_contacts + 2);
}

/// Replaces `contacts`, whose capacity must be at least `max_contacts`.
void find_contacts(const Anatomy& anatomy, std::span<const PartState> parts, const StepSettings& settings,
                   std::vector<Contact>& contacts) noexcept;

}  // namespace sinew
