#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "pose/kernels.h"
#include "sinew/ik.h"
#include "tests/runtime/toy.h"
#include "tests/support/saved.h"

namespace sinew::test {
namespace {

/// Runs on each instruction set.
class Batch : public testing::TestWithParam<std::size_t> {
protected:
    void SetUp() override { use_simd_target(GetParam()); }
    void TearDown() override { use_simd_target(0); }

    int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }
    glm::vec3 vector(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }

    /// A tree of joints, of which some have no slot and some have several. Only its second clip scales any.
    Character random_character(int slots) {
        const int joints = 3 + below(30);
        Toy toy(joints);
        for (int joint = 3; joint < joints; ++joint) toy.description.skeleton.parents[joint] = joint - 1 - below(4);
        Model model;
        for (int slot = 0; slot < slots; ++slot)
            model.skin.push_back({below(joints), to_affine(Transform{vector(-1, 1), turn(), vector(0.5f, 2)})});
        toy.description.model = std::make_shared<Model>(model);

        for (const int scaled_joint : {no_joint, below(joints), no_joint}) {
            const auto posing = [this, scaled_joint](float, std::span<Transform> pose) {
                for (Transform& joint : pose) joint = {vector(-1, 1), turn()};
                if (scaled_joint != no_joint) pose[scaled_joint].scale = vector(0.5f, 2);
            };
            toy.add(std::to_string(toy.description.clips.size()), 1.0f, true, posing, 4);
        }
        toy.add_parameter("x");
        toy.description.post.goals = {{.name = "reach", .joints = {"j0", "j1", "j2"}}};
        return toy.with(space(NodeKind::blend1d, {clip("0", {0, 0}), clip("2", {1, 0}), clip("1", {2, 0})}));
    }

    /// A few of them use IK, which takes another path through a batch.
    void add_instances(const Character& character, int count) {
        while (count-- > 0) {
            Instance& instance = batch.emplace_back(character);
            instance.set(character.parameter("x"), between(-0.2f, 1.3f));
            if (below(10) == 0) set_goal(instance, find_goal(character, "reach").value(), {vector(-1, 1)});
            instance.update(between(0, 2));
        }
    }

    void expect_what_each_would_get_alone() {
        Workspace workspace(batch[0].character());
        for (const Instance& instance : batch) workspace.fit(instance.character());
        std::vector<Instance> alone = batch;
        advance(batch, 0.1, workspace);
        const Affine last_joint = workspace.model_from_joint(JointId{2});
        for (std::size_t index = 0; index < batch.size(); ++index) {
            SCOPED_TRACE(index);
            alone[index].update(0.1);
            alone[index].evaluate(workspace);
            ASSERT_TRUE(
                std::ranges::equal(batch[index].palette(), alone[index].palette(), {}, &Affine::rows, &Affine::rows));
            ASSERT_TRUE(saved(batch[index]) == saved(alone[index]));
        }
        EXPECT_EQ(last_joint.rows, workspace.model_from_joint(JointId{2}).rows);
    }

    std::vector<Instance> batch;

private:
    glm::quat turn() { return from_rotation_vector(vector(-1, 1)); }

    std::mt19937 random_{1};
};

TEST_P(Batch, GivesEachInstanceWhatItWouldGetAlone) {
    for (int round = 0; round < 60; ++round) {
        SCOPED_TRACE(round);
        batch.clear();
        add_instances(random_character(round % 15), 1 + below(90));
        for (int run = below(4); run > 0; --run) add_instances(random_character(below(20)), 1 + below(20));
        expect_what_each_would_get_alone();
    }
}

TEST_P(Batch, ACrowdTooLargeForTheCachesGetsTheSame) {
    for (const int slots : {1000, 1001, 1002, 1003}) {
        batch.clear();
        add_instances(random_character(slots), 180);
        expect_what_each_would_get_alone();
    }
}

TEST_P(Batch, HoldsThePalettesOfThoseWhoseClipsAreNotInMemory) {
    const Character character = random_character(9);
    add_instances(character, 50);
    expect_what_each_would_get_alone();
    for (const int clip : {0, 2}) character.description().clips[clip].samples->resident = nullptr;
    add_instances(character, 20);
    expect_what_each_would_get_alone();
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, Batch, testing::Range(std::size_t{0}, simd_targets().size()),
                         [](const auto& each) { return simd_targets()[each.param]; });

}  // namespace
}  // namespace sinew::test
