#include "import/gltf/vrm.h"

#include <algorithm>

#include <fmt/core.h>

#include "sinew/maths.h"

namespace sinew::gltf {
namespace {

constexpr float old_tip_length = 0.07f;  // Metres; VRM 0.x gives each leaf this.

/// An empty list if there is nothing there.
Json list_at(const Json& json, const std::string& pointer) {
    const Json::json_pointer place(pointer);
    return json.contains(place) && !json.at(place).is_null() ? json.at(place) : Json::array();
}

/// VRM 1.0 writes a list, and 0.x an object.
glm::vec3 vector_in(const Json& json, const char* key, const glm::vec3& fallback = glm::vec3(0.0f)) {
    if (!json.contains(key)) return fallback;
    const Json& value = json.at(key);
    if (value.is_object()) return {value.value("x", 0.0f), value.value("y", 0.0f), value.value("z", 0.0f)};
    return {value.at(0).get<float>(), value.at(1).get<float>(), value.at(2).get<float>()};
}

class VrmReader {
public:
    VrmReader(const Json& json, const NodeTree& tree, SourceRig& rig) : json_(json), tree_(tree), rig_(rig) {
        for (const SourceNode& node : rig.nodes)
            at_rest_.push_back((node.parent < 0 ? Affine{} : at_rest_[node.parent]) * to_affine(node.rest));
    }

    void read_humanoid() {
        // VRM 0.x lists its bones, and later versions key them by name.
        for (const char* extension : {"VRM", "VRMC_vrm", "VRMC_vrm_animation"}) {
            const Json bones = list_at(json_, fmt::format("/extensions/{}/humanoid/humanBones", extension));
            for (const auto& [key, bone] : bones.items()) {
                if (const int node = node_in(bone, "node"); node >= 0)
                    rig_.nodes[node].human_bone = bone.value("bone", key);
            }
        }
    }

    void read_springs() {
        const std::string home = "/extensions/VRMC_springBone/";
        std::vector<int> colliders;
        for (const Json& collider : list_at(json_, home + "colliders")) {
            const Json extended = list_at(collider, "/extensions/VRMC_springBone_extended_collider/shape");
            const Json shapes = extended.empty() ? list_at(collider, "/shape") : extended;
            const auto shape = shapes.begin();
            colliders.push_back(shapes.empty() ? -1
                                               : add_collider(node_in(collider, "node"), *shape, shape.key(), 1.0f));
        }
        std::vector<std::vector<int>> groups;
        for (const Json& group : list_at(json_, home + "colliderGroups")) {
            groups.emplace_back();
            for (const std::size_t index : list_at(group, "/colliders")) {
                if (index < colliders.size()) groups.back().push_back(colliders[index]);
            }
        }
        for (const Json& spring : list_at(json_, home + "springs")) {
            SourceSpring& added = rig_.secondary.springs.emplace_back(spring_of(spring, groups));
            for (const Json& joint : list_at(spring, "/joints")) {
                if (const int node = node_in(joint, "node"); node >= 0)
                    added.joints.push_back(joint_of(node, joint, "stiffness"));
            }
        }
    }

    void read_old_springs() {
        const std::string home = "/extensions/VRM/secondaryAnimation/";
        std::vector<std::vector<int>> groups;
        for (const Json& group : list_at(json_, home + "colliderGroups")) {
            groups.emplace_back();
            // Its offsets were left in Unity's left-handed space.
            for (const Json& sphere : list_at(group, "/colliders"))
                groups.back().push_back(add_collider(node_in(group, "node"), sphere, "sphere", -1.0f));
        }
        for (const Json& group : list_at(json_, home + "boneGroups")) {
            std::vector<int> tops;
            for (const Json& bone : list_at(group, "/bones")) tops.push_back(tree_.find_joint(bone.dump()));
            // All below a listed bone swings. Each points at its first child, and the others start chains of their own.
            for (std::size_t top = 0; top < tops.size(); ++top) {
                SourceSpring spring = spring_of(group, groups);
                spring.tip_length = old_tip_length;
                for (int node = tops[top]; node >= 0;) {
                    spring.joints.push_back(joint_of(node, group, "stiffiness"));
                    const std::vector<int> children = children_of(node);
                    if (children.size() > 1) tops.insert(tops.end(), children.begin() + 1, children.end());
                    node = children.empty() ? -1 : children[0];
                }
                rig_.secondary.springs.push_back(std::move(spring));
            }
        }
    }

    void read_constraints() {
        std::vector<SourceConstraint> waiting;
        for (int node = 0; node < std::ssize(rig_.nodes); ++node) {
            const Json kinds =
                list_at(json_.at("nodes").at(tree_.number_of(node)), "/extensions/VRMC_node_constraint/constraint");
            for (const ConstraintKind kind : {ConstraintKind::roll, ConstraintKind::rotation, ConstraintKind::aim}) {
                const Json own = list_at(kinds, std::string("/") + enum_names(kind)[static_cast<std::size_t>(kind)]);
                const int source = node_in(own, "source");
                if (source < 0 || source == node) continue;
                const std::string axis = own.value("rollAxis", own.value("aimAxis", "X"));
                const glm::vec3 way(axis.ends_with('X'), axis.ends_with('Y'), axis.ends_with('Z'));
                waiting.push_back({node, source, kind,
                                   transform_vector(at_rest_[node], axis.starts_with('N') ? -way : way),
                                   std::clamp(own.value("weight", 1.0f), 0.0f, 1.0f)});
            }
        }
        // Each comes after the one that turns its source. A cycle is forbidden, and is left in the file's order.
        while (!waiting.empty()) {
            auto next = std::ranges::find_if(waiting, [&waiting](const SourceConstraint& each) {
                return std::ranges::count(waiting, each.source, &SourceConstraint::node) == 0;
            });
            if (next == waiting.end()) next = waiting.begin();
            rig_.secondary.constraints.push_back(*next);
            waiting.erase(next);
        }
    }

private:
    /// -1 if there is none.
    [[nodiscard]] int node_in(const Json& json, const char* key) const {
        return json.contains(key) && json.at(key).is_number_unsigned() ? tree_.find_joint(json.at(key).dump()) : -1;
    }

    [[nodiscard]] std::vector<int> children_of(int parent) const {
        std::vector<int> children;
        for (int node = parent + 1; node < std::ssize(rig_.nodes); ++node) {
            if (rig_.nodes[node].parent == parent) children.push_back(node);
        }
        return children;
    }

    int add_collider(int node, const Json& shape, const std::string& kind, float z_sign) {
        if (node < 0) return -1;
        const Affine& place = at_rest_[node];
        const glm::vec3 offset = vector_in(shape, "offset") * glm::vec3(1.0f, 1.0f, z_sign);
        const glm::vec3 axis = kind == "plane"     ? transform_normal(place, vector_in(shape, "normal", forward_axis))
                               : kind == "capsule" ? transform_vector(place, vector_in(shape, "tail") - offset)
                                                   : glm::vec3(0.0f);
        rig_.secondary.colliders.push_back({node, transform_point(place, offset), axis,
                                            std::max(shape.value("radius", 0.0f), 0.0f), kind == "plane",
                                            shape.value("inside", false)});
        return static_cast<int>(rig_.secondary.colliders.size()) - 1;
    }

    [[nodiscard]] SourceSpring spring_of(const Json& json, const std::vector<std::vector<int>>& groups) const {
        SourceSpring spring{.centre = node_in(json, "center")};
        for (const std::size_t group : list_at(json, "/colliderGroups")) {
            if (group < groups.size())
                spring.colliders.insert(spring.colliders.end(), groups[group].begin(), groups[group].end());
        }
        std::erase(spring.colliders, -1);
        return spring;
    }

    [[nodiscard]] static SourceSpringJoint joint_of(int node, const Json& json, const char* stiffness) {
        return {node, std::max(json.value(stiffness, 1.0f), 0.0f),
                std::clamp(json.value("dragForce", 0.5f), 0.0f, 1.0f), std::max(json.value("hitRadius", 0.0f), 0.0f),
                json.value("gravityPower", 0.0f) * vector_in(json, "gravityDir", -up_axis)};
    }

    const Json& json_;
    const NodeTree& tree_;
    SourceRig& rig_;
    std::vector<Affine> at_rest_;
};

}  // namespace

void read_vrm(const Json& json, const NodeTree& tree, SourceRig& rig) {
    VrmReader reader(json, tree, rig);
    reader.read_humanoid();
    reader.read_springs();
    if (rig.secondary.springs.empty()) reader.read_old_springs();
    reader.read_constraints();
}

}  // namespace sinew::gltf
