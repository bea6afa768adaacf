// What swings and twists, from VRM's data and from a rig that has none.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sinew/controller.h"
#include "sinew/ik.h"
#include "sinew/modifier.h"
#include "sinew/project.h"
#include "tests/import/sample_files.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;

constexpr int skirt_panels = 8;
constexpr float thigh_radius = 0.07f;

/// A figure in a T pose with a ponytail that sticks straight out, a skirt, and forearm twist joints. It has no clips.
class Dressed {
public:
    Dressed() {
        add("Hips", "", {0, 0.95f, 0}, {0, 1.1f, 0}, 0.12f);
        add("Spine", "Hips", {0, 1.1f, 0}, {0, 1.3f, 0}, 0.11f);
        add("Chest", "Spine", {0, 1.3f, 0}, {0, 1.48f, 0}, 0.13f);
        add("Neck", "Chest", {0, 1.48f, 0}, {0, 1.56f, 0}, 0.05f);
        add("Head", "Neck", {0, 1.56f, 0}, {0, 1.75f, 0}, 0.09f);
        add_side("Left", 1.0f);
        add_side("Right", -1.0f);
        add_chain("Ponytail", "Head", {0, 1.68f, -0.1f}, {0, 0, -0.14f});
        for (int panel = 0; panel < skirt_panels; ++panel) {
            const glm::vec3 out = turn(360.0f * static_cast<float>(panel) / skirt_panels, up_axis) *
                                  glm::vec3(0, 0, 1) * glm::vec3(1.3f, 1, 1);
            add_chain(fmt::format("Skirt_{}", panel), "Hips", 0.95f * up_axis + 0.15f * out,
                      0.025f * out - 0.13f * up_axis);
        }
    }

    [[nodiscard]] std::string glb() const {
        GltfSample gltf;
        std::vector<float> positions;
        std::vector<float> weights;
        std::vector<float> inverse_binds;
        std::vector<std::uint16_t> slots;
        std::string joints;
        for (std::size_t index = 0; index < bones_.size(); ++index) {
            const Bone& bone = bones_[index];
            const glm::vec3 own = bone.head - (index == 0 ? glm::vec3(0.0f) : named(bone.parent).head);
            gltf.node(fmt::format(R"({{"name":"{}","translation":[{},{},{}],"children":[{}]}})", bone.name, own.x,
                                  own.y, own.z, children_of(bone)));
            joints += fmt::format("{}{}", index == 0 ? "" : ",", index);
            inverse_binds.insert(inverse_binds.end(),
                                 {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -bone.head.x, -bone.head.y, -bone.head.z, 1});
            for (const glm::vec3& corner : tube_of(bone)) {
                positions.insert(positions.end(), {corner.x, corner.y, corner.z});
                weights.insert(weights.end(), {1, 0, 0, 0});
                slots.insert(slots.end(), {static_cast<std::uint16_t>(index), 0, 0, 0});
            }
        }
        gltf.add("meshes",
                 fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{},"JOINTS_0":{},"WEIGHTS_0":{}}}}}]}})",
                             gltf.floats(positions, "VEC3"), gltf.joints(slots), gltf.floats(weights, "VEC4")));
        gltf.add("skins", fmt::format(R"({{"joints":[{}],"inverseBindMatrices":{}}})", joints,
                                      gltf.floats(inverse_binds, "MAT4")));
        gltf.node(R"({"name":"Body","mesh":0,"skin":0})");
        return gltf.glb();
    }

private:
    struct Bone {
        std::string name;
        std::string parent;
        glm::vec3 head;
        glm::vec3 tail;
        float radius;
    };

    void add(const std::string& name, const std::string& parent, const glm::vec3& head, const glm::vec3& tail,
             float radius) {
        bones_.push_back({name, parent, head, tail, radius});
    }

    void add_side(const std::string& side, float x) {
        add(side + "UpLeg", "Hips", {0.09f * x, 0.9f, 0}, {0.09f * x, 0.5f, 0.01f}, thigh_radius);
        add(side + "Leg", side + "UpLeg", {0.09f * x, 0.5f, 0.01f}, {0.09f * x, 0.08f, 0}, 0.05f);
        add(side + "Foot", side + "Leg", {0.09f * x, 0.08f, 0}, {0.09f * x, 0.03f, 0.13f}, 0.03f);
        add(side + "ToeBase", side + "Foot", {0.09f * x, 0.03f, 0.13f}, {0.09f * x, 0.03f, 0.2f}, 0.03f);
        add(side + "Arm", "Chest", {0.18f * x, 1.43f, 0}, {0.46f * x, 1.43f, 0}, 0.04f);
        add(side + "ForeArm", side + "Arm", {0.46f * x, 1.43f, 0}, {0.59f * x, 1.43f, 0}, 0.035f);
        add(side + "ForeArmTwist", side + "ForeArm", {0.59f * x, 1.43f, 0}, {0.72f * x, 1.43f, 0}, 0.03f);
        add(side + "Hand", side + "ForeArm", {0.72f * x, 1.43f, 0}, {0.86f * x, 1.43f, 0}, 0.03f);
    }

    void add_chain(const std::string& name, std::string parent, glm::vec3 head, const glm::vec3& bone) {
        for (int link = 0; link < 3; ++link, head += bone) {
            add(fmt::format("{}_{}", name, link), parent, head, head + bone, 0.015f);
            parent = bones_.back().name;
        }
    }

    [[nodiscard]] const Bone& named(const std::string& name) const {
        return *std::ranges::find(bones_, name, &Bone::name);
    }

    [[nodiscard]] std::string children_of(const Bone& bone) const {
        std::string list;
        for (std::size_t index = 0; index < bones_.size(); ++index) {
            if (bones_[index].parent == bone.name) list += fmt::format("{}{}", list.empty() ? "" : ",", index);
        }
        return list;
    }

    [[nodiscard]] static std::vector<glm::vec3> tube_of(const Bone& bone) {
        const glm::quat along = rotation_between(up_axis, bone.tail - bone.head);
        std::vector<glm::vec3> corners;
        for (int face = 0; face < 32; ++face) {
            for (const glm::ivec2& corner : {glm::ivec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
                const glm::vec2 at(corner + glm::ivec2(face % 8, face / 8));
                corners.push_back(glm::mix(bone.head, bone.tail, at.y / 4.0f) +
                                  along * turn(45.0f * at.x, up_axis) * (bone.radius * forward_axis));
            }
        }
        return corners;
    }

    std::vector<Bone> bones_;
};

class Secondary : public Import {
protected:
    Character open(const std::string& name, const std::string& bytes) {
        return open_project(std::array{folder.write(name, bytes)}).character;
    }

    /// Three nodes in a line down from one that carries a triangle, with these extensions at the top.
    PostSpec post_with(const std::string& extensions, const std::string& of_last_node = "{}") {
        gltf.node(fmt::format(R"({{"name":"Top","mesh":{},"children":[1,3]}})", gltf.triangle()));
        gltf.node(R"({"name":"A","translation":[0,2,0],"children":[2]})");
        gltf.node(R"({"name":"B","translation":[0,-0.5,0]})");
        gltf.node(fmt::format(R"({{"name":"C","translation":[1,0,0],"extensions":{}}})", of_last_node));
        folder.write("a.bin", gltf.buffer);
        return open("a.gltf", replaced(gltf.text("a.bin"), "{", R"({"extensions":)" + extensions + ","))
            .description()
            .post;
    }
};

TEST_F(Secondary, APonytailHangsAndASkirtKeepsOffTheThighsWithNoData) {
    const Character character = open("dressed.glb", Dressed().glb());
    ASSERT_EQ(character.description().post.springs.value().chains.size(), 1U + skirt_panels);
    for (const bool swings : {true, false}) {
        Instance instance(character);
        Workspace workspace(character);
        Controller controller;
        set_modifier_enabled(instance, "springs", swings);
        const auto at = [&](const std::string& name) {
            return workspace.model_from_joint(character.find_joint(name).value()).translation();
        };
        float nearest = 1.0f;
        for (int frame = 0; frame < 300; ++frame) {
            controller.go(instance, (frame < 30 ? 0.0f : frame < 170 ? 1.2f : 3.6f) * forward_axis, 1.0f / 60);
            instance.update(1.0 / 60);
            instance.evaluate(workspace);
            if (frame == 0) {
                EXPECT_EQ(at("Ponytail_2").y < at("Ponytail_0").y - 0.15f, swings);
            }
            for (int point = 0; point < 4 * skirt_panels; ++point) {
                const std::string side = point % 2 == 0 ? "Left" : "Right";
                const glm::vec3 cloth =
                    at(fmt::format("Skirt_{}_{}", point / 4, 1 + point / 2 % 2)) - at(side + "UpLeg");
                const glm::vec3 thigh = at(side + "Leg") - at(side + "UpLeg");
                nearest = std::min(
                    nearest, glm::distance(cloth, thigh * std::clamp(glm::dot(cloth, thigh) / glm::dot(thigh, thigh),
                                                                     0.0f, 1.0f)));
            }
        }
        EXPECT_EQ(nearest > 0.9f * thigh_radius, swings) << nearest;
    }
}

TEST_F(Secondary, ATwistJointFollowsAHandThatIkTurns) {
    const Character character = open("dressed.glb", Dressed().glb());
    std::vector<glm::vec3> ups;
    const glm::vec3 target(0.72f, 1.4f, 0.0f);
    for (const float degrees : {0.0f, 60.0f}) {
        Instance instance(character);
        Workspace workspace(character);
        set_goal(instance, find_goal(character, "hand_left").value(), {target, 1.0f, turn(degrees, left_axis)});
        instance.evaluate(workspace);
        ups.push_back(
            transform_vector(workspace.model_from_joint(character.find_joint("LeftForeArmTwist").value()), up_axis));
    }
    EXPECT_NEAR(glm::degrees(std::acos(glm::dot(ups[0], ups[1]))), 36.0f, 8.0f);
}

TEST_F(Secondary, Vrm1GivesSpringsCollidersAndConstraints) {
    const PostSpec post = post_with(
        R"({"VRMC_springBone":{"colliders":[{"node":3,"shape":{"capsule":{"offset":[0,0,0.5],"tail":[0,1,0.5],"radius":0.2}}}],
            "colliderGroups":[{"colliders":[0]}],"springs":[{"colliderGroups":[0],"center":0,
            "joints":[{"node":1,"stiffness":0.5,"gravityPower":2,"dragForce":0.25,"hitRadius":0.1},{"node":2}]}]}})",
        R"({"VRMC_node_constraint":{"constraint":{"aim":{"source":2,"aimAxis":"NegativeY","weight":0.5}}}})");
    const SpringsSpec springs = post.springs.value();
    ASSERT_EQ(springs.chains.size(), 1U);
    const ChainSpec& chain = springs.chains[0];
    EXPECT_THAT(chain.joints, ElementsAre("A", "B"));
    EXPECT_TRUE(near({chain.stiffness, chain.drag, chain.radius}, {0.5f, 0.25f, 0.1f}));
    EXPECT_TRUE(near(chain.gravity, {0, -2, 0}));
    EXPECT_EQ(chain.centre, "Top");
    EXPECT_TRUE(near(springs.colliders.at(0).offset, {0, 0, 0.5f}));
    EXPECT_TRUE(near(springs.colliders.at(0).axis, up_axis));
    const ConstraintSpec aim = post.constraints.value().at(0);
    EXPECT_EQ(aim.joint + aim.source, "CB");
    EXPECT_EQ(aim.kind, ConstraintKind::aim);
    EXPECT_TRUE(near(aim.weight * aim.axis, {0, -0.5f, 0}));
}

TEST_F(Secondary, Vrm0SwingsAllBelowABoneAndAddsATip) {
    const SpringsSpec springs =
        post_with(
            R"({"VRM":{"secondaryAnimation":{"colliderGroups":[{"node":3,"colliders":[{"offset":{"x":0,"y":0.3,"z":0},"radius":0.2}]}],
            "boneGroups":[{"bones":[1],"stiffiness":2,"dragForce":0.4,"colliderGroups":[0],"center":-1}]}}})")
            .springs.value();
    ASSERT_EQ(springs.chains.size(), 1U);
    EXPECT_THAT(springs.chains[0].joints, ElementsAre("A", "B"));
    EXPECT_EQ(springs.chains[0].stiffness, 2.0f);
    EXPECT_TRUE(near(springs.chains[0].tip.value(), {0, -0.07f, 0}));
    EXPECT_TRUE(near(springs.colliders.at(0).offset, {0, 0.3f, 0}));
}

}  // namespace
}  // namespace sinew::test
