#include "clips/symmetry.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <optional>

#include <glm/matrix.hpp>

#include "sinew/maths.h"

namespace sinew {
namespace {

bool is_lower(char letter) {
    return std::islower(static_cast<unsigned char>(letter));
}

bool is_upper(char letter) {
    return std::isupper(static_cast<unsigned char>(letter));
}

/// Whether a word starts at `index`, in snake_case, camelCase or PascalCase.
bool is_word_break(std::string_view name, std::size_t index) {
    if (index == 0 || index >= name.size()) return true;
    const char before = name[index - 1];
    if (is_lower(name[index])) return !is_lower(before) && !is_upper(before);
    if (!is_upper(name[index]) || !is_upper(before)) return true;
    return index + 1 < name.size() && is_lower(name[index + 1]);
}

class Counterparts {
public:
    explicit Counterparts(const Skeleton& skeleton)
        : of(skeleton.joint_count(), no_joint), parents_(skeleton.parents) {}

    void pair(int a, int b) {
        if (a == no_joint || b == no_joint || of[a] != no_joint || of[b] != no_joint) return;
        of[a] = b;
        of[b] = a;
    }

    void pair(std::span<const int> a, std::span<const int> b) {
        for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) pair(a[i], b[i]);
    }

    /// The parents of counterparts are counterparts, or one centre joint.
    void pair_ancestors() {
        for (int joint = static_cast<int>(of.size()) - 1; joint >= 0; --joint) {
            if (of[joint] != no_joint) pair(parents_[joint], parents_[of[joint]]);
        }
    }

    std::vector<int> of;

private:
    std::span<const int> parents_;
};

void pair_limbs(const BodyMap& body, Counterparts& counterparts) {
    for (std::size_t i = 1; i < body.legs.size(); i += 2) {
        const Leg& left = body.legs[i - 1];
        const Leg& right = body.legs[i];
        counterparts.pair(std::array{left.hip, left.knee, left.ankle}, std::array{right.hip, right.knee, right.ankle});
    }
    for (std::size_t i = 1; i < body.arms.size(); i += 2) {
        const Arm& left = body.arms[i - 1];
        const Arm& right = body.arms[i];
        counterparts.pair(std::array{left.clavicle, left.shoulder, left.elbow, left.wrist},
                          std::array{right.clavicle, right.shoulder, right.elbow, right.wrist});
    }
}

Counterparts known_counterparts(const Skeleton& skeleton, const BodyMap& body) {
    Counterparts counterparts(skeleton);
    pair_limbs(body, counterparts);
    counterparts.pair(body.hips, body.hips);
    counterparts.pair(body.spine, body.spine);
    counterparts.pair(body.neck, body.neck);
    counterparts.pair(body.head, body.head);
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const std::string other = swap_sides(skeleton.names[joint]);
        if (other != skeleton.names[joint]) counterparts.pair(joint, skeleton.find_joint(other));
    }
    counterparts.pair_ancestors();
    return counterparts;
}

/// A pose that may be symmetric. Joints that it does not cover are empty.
struct ReferencePose {
    std::vector<std::optional<Transform>> joints;
    glm::vec3 normal = left_axis;

    /// The mean distance from a joint's reflection to its counterpart, over the mean distance between counterparts.
    float lopsidedness = std::numeric_limits<float>::infinity();
};

void measure(ReferencePose& pose, std::span<const int> counterparts) {
    std::vector<std::pair<glm::vec3, glm::vec3>> pairs;
    glm::vec3 across(0.0f);
    glm::vec3 middle(0.0f);
    for (int joint = 0; joint < std::ssize(counterparts); ++joint) {
        if (counterparts[joint] <= joint || !pose.joints[joint] || !pose.joints[counterparts[joint]]) continue;
        const auto& [a, b] =
            pairs.emplace_back(pose.joints[joint]->translation, pose.joints[counterparts[joint]]->translation);
        across += glm::dot(a - b, across) < 0.0f ? b - a : a - b;
        middle += 0.5f * (a + b);
    }
    // Rigid parts are all bound at their own origins, which says nothing.
    if (!(glm::length(across) > 0.0f)) return;
    pose.lopsidedness = 0.0f;
    pose.normal = glm::normalize(across);
    middle /= static_cast<float>(pairs.size());
    for (const auto& [a, b] : pairs) {
        pose.lopsidedness += glm::distance(reflection(pose.normal) * (a - middle), b - middle) / glm::length(across);
    }
}

ReferencePose rest_pose(const Skeleton& skeleton, std::span<const int> counterparts) {
    ReferencePose rest;
    for (const Affine& joint : to_model_space(skeleton, skeleton.rest)) rest.joints.emplace_back(decompose(joint));
    measure(rest, counterparts);
    return rest;
}

ReferencePose bind_pose(std::span<const SkinSlot> skin, std::span<const int> counterparts) {
    ReferencePose bind{std::vector<std::optional<Transform>>(counterparts.size())};
    for (const SkinSlot& slot : skin) {
        if (!bind.joints[slot.joint]) bind.joints[slot.joint] = decompose(inverse(slot.joint_from_bind));
    }
    measure(bind, counterparts);
    return bind;
}

/// Riggers give counterparts axes that match one for one. If a posed rest pose shows nearly that, the rest is the pose.
glm::mat3 squared_up(const glm::mat3& counterpart_from_joint) {
    glm::mat3 exact(0.0f);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3& column = counterpart_from_joint[axis];
        exact[axis] = glm::sign(column) * glm::step(0.8f, glm::abs(column));
        if (exact[axis] == glm::vec3(0.0f)) return counterpart_from_joint;
    }
    return exact;
}

/// The free child of the parent's counterpart that lies where `joint`'s reflection does.
int counterpart_by_place(const Skeleton& skeleton, const Symmetry& symmetry, int joint) {
    const int parent = skeleton.parents[joint];
    if (parent != no_joint && symmetry.counterparts[parent] == no_joint) return no_joint;
    const int counterpart_parent = parent == no_joint ? no_joint : symmetry.counterparts[parent];
    const glm::vec3 offset = skeleton.rest[joint].translation;
    const glm::vec3 expected =
        parent == no_joint ? reflected(offset) : symmetry.counterpart_from_joint[parent] * offset;

    int best = no_joint;
    float least = 0.1f * glm::length(offset) + 1e-6f;
    for (int other = joint; other < skeleton.joint_count(); ++other) {
        if (skeleton.parents[other] != counterpart_parent || symmetry.counterparts[other] != no_joint) continue;
        const float distance = glm::distance(skeleton.rest[other].translation, expected);
        if (distance >= least) continue;
        least = distance;
        best = other;
    }
    return best;
}

}  // namespace

std::string swap_sides(std::string_view name) {
    constexpr std::array<std::string_view, 10> words{"left",  "right", "Left", "Right", "LEFT",
                                                     "RIGHT", "l",     "r",    "L",     "R"};
    std::string result;
    for (std::size_t at = 0; at < name.size();) {
        const auto word = std::find_if(words.begin(), words.end(), [&](std::string_view side) {
            return name.substr(at).starts_with(side) && is_word_break(name, at) &&
                   is_word_break(name, at + side.size());
        });
        result += word == words.end() ? name.substr(at, 1) : words[(word - words.begin()) ^ 1];
        at += word == words.end() ? 1 : word->size();
    }
    return result;
}

Symmetry find_symmetry(const Skeleton& skeleton, const BodyMap& body, std::span<const SkinSlot> skin) {
    Symmetry symmetry{known_counterparts(skeleton, body).of, std::vector(skeleton.joint_count(), glm::mat3(1.0f))};
    const float lopsidedness = rest_pose(skeleton, symmetry.counterparts).lopsidedness;
    const bool is_posed = lopsidedness > 0.01f;
    const ReferencePose bind = bind_pose(skin, symmetry.counterparts);
    const bool trusts_bind = is_posed && bind.lopsidedness < 0.5f * lopsidedness;
    const std::vector<glm::mat3> rest_axes = model_axes(skeleton, skeleton.rest);

    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (symmetry.counterparts[joint] == no_joint) {
            const int found = counterpart_by_place(skeleton, symmetry, joint);
            if (found == no_joint) continue;
            symmetry.counterparts[joint] = found;
            symmetry.counterparts[found] = joint;
        }
        const int counterpart = symmetry.counterparts[joint];
        const int parent = skeleton.parents[joint];
        glm::mat3& counterpart_from_joint = symmetry.counterpart_from_joint[joint];
        if (trusts_bind && bind.joints[joint] && bind.joints[counterpart]) {
            counterpart_from_joint = glm::transpose(unit_axes(*bind.joints[counterpart])) * reflection(bind.normal) *
                                     unit_axes(*bind.joints[joint]);
        } else if (parent != no_joint && symmetry.counterparts[parent] == skeleton.parents[counterpart] &&
                   symmetry.counterparts[parent] != no_joint) {
            counterpart_from_joint = glm::transpose(unit_axes(skeleton.rest[counterpart])) *
                                     symmetry.counterpart_from_joint[parent] * unit_axes(skeleton.rest[joint]);
        } else {
            counterpart_from_joint = glm::transpose(rest_axes[counterpart]) * reflection(left_axis) * rest_axes[joint];
        }
        if (is_posed && !(trusts_bind && bind.joints[joint] && bind.joints[counterpart]))
            counterpart_from_joint = squared_up(counterpart_from_joint);
    }
    return symmetry;
}

glm::mat3 signs_of(const glm::vec3& scale) noexcept {
    glm::mat3 signs(1.0f);
    for (int axis = 0; axis < 3; ++axis) signs[axis][axis] = scale[axis] < 0.0f ? -1.0f : 1.0f;
    return signs;
}

glm::mat3 unit_axes(const Transform& transform) noexcept {
    return glm::mat3_cast(transform.rotation) * signs_of(transform.scale);
}

std::vector<glm::mat3> model_axes(const Skeleton& skeleton, std::span<const Transform> local_pose) {
    std::vector<glm::mat3> axes;
    axes.reserve(local_pose.size());
    for (const Transform& local : local_pose) {
        const int parent = skeleton.parents[axes.size()];
        axes.push_back(parent == no_joint ? unit_axes(local) : axes[parent] * unit_axes(local));
    }
    return axes;
}

glm::mat3 reflection(const glm::vec3& normal) noexcept {
    return glm::mat3(1.0f) - 2.0f * glm::outerProduct(normal, normal);
}

}  // namespace sinew
