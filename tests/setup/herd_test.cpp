// Warping, lean and feet run in SIMD lanes, which are laid out one way for a batch and another for one body.
#include <gtest/gtest.h>

#include "pose/kernels.h"
#include "project/built_clips.h"
#include "project/default_graph.h"
#include "project/resolve.h"
#include "sinew/controller.h"
#include "sinew/ground.h"
#include "sinew/ik.h"
#include "sinew/modifier.h"
#include "tests/setup/creature.h"
#include "tests/support/analyse.h"
#include "tests/support/saved.h"

namespace sinew::test {
namespace {

constexpr float herd_step = 1.0f / 30.0f;

struct Hillside final : Ground {
    [[nodiscard]] GroundPoint below(const glm::vec3& point) const noexcept override {
        return {0.2f * point.z, glm::normalize(glm::vec3(0.0f, 1.0f, -0.2f))};
    }
};

/// Each goes, turns and stops at its own times, and some have a modifier switched off.
class Herd {
public:
    Herd(const Character& character, const Ground* ground)
        : members(max_batch_size + 4, Instance(character)),
          controllers_(members.size()),
          workspace_(character),
          ground_(ground) {
        set_modifier_enabled(members[0], "lean", false);
        set_modifier_enabled(members[2], "feet", false);
        set_foot_locking(members[3], false);
        for (const char* name : {"warp", "lean", "feet"}) set_modifier_enabled(members[5], name, false);
    }

    void step(int frame, bool is_batched) {
        for (int index = 0; index < std::ssize(members); ++index) {
            Instance& member = members[index];
            const int turn = (frame + 3 * index) / 25 + index;
            const float speed =
                0.6f * static_cast<float>(turn % 3) * member.character().description().gait_speeds().walk;
            controllers_[index].go(member, speed * (turn_by(static_cast<float>(turn)) * forward_axis), herd_step);
            Placement placement = member.placement();
            if (ground_) placement.position.y = ground_->below(placement.position).height;
            member.set_placement(placement);
        }
        if (is_batched) return advance(members, herd_step, workspace_, ground_);
        for (Instance& member : members) advance({&member, 1}, herd_step, workspace_, ground_);
    }

    std::vector<Instance> members;

private:
    std::vector<Controller> controllers_;
    Workspace workspace_;
    const Ground* ground_;
};

Character creature_with(int legs) {
    const Analysis analysis = analyse_with_roles(Creature(legs + 20, legs).sources(true));
    EXPECT_EQ(std::ssize(analysis.body.legs), legs);
    CharacterFile file;
    add_detected_roles(analysis, file);
    const auto clips = build_clips(analysis, file, nullptr, {});
    Description description{clips->skeleton, std::make_shared<Model>(Model{.skin = analysis.model->skin}),
                            analysis.body};
    for (const auto& built : clips->clips) description.clips.push_back(built->clip);
    description.roles = checked_roles(file, description.clips);
    description.graph = default_graph(description);
    description.post.lean.emplace();
    return make_character(std::move(description));
}

float widest_gap(const Instance& first, const Instance& second) {
    float widest = 0.0f;
    for (std::size_t slot = 0; slot < first.palette().size(); ++slot) {
        for (int row = 0; row < 3; ++row) {
            const float gap = glm::distance(first.palette()[slot].rows[row], second.palette()[slot].rows[row]);
            if (!(gap <= widest)) widest = std::isnan(gap) ? 1e9f : gap;
        }
    }
    return widest;
}

class Herds : public testing::TestWithParam<int> {
protected:
    void TearDown() override { use_simd_target(0); }

    Hillside hillside;
};

TEST_P(Herds, EachMemberMovesAsItWouldAloneToTheLastBit) {
    const Character character = creature_with(GetParam());
    for (std::size_t target = 0; target < simd_targets().size(); ++target) {
        use_simd_target(target);
        for (const Ground* ground : std::array<const Ground*, 2>{nullptr, &hillside}) {
            Herd together(character, ground);
            Herd apart(character, ground);
            for (int frame = 0; frame < 75; ++frame) {
                together.step(frame, true);
                apart.step(frame, false);
                for (std::size_t index = 0; index < apart.members.size(); ++index) {
                    ASSERT_EQ(widest_gap(together.members[index], apart.members[index]), 0.0f)
                        << simd_targets()[target] << ", frame " << frame << ", member " << index;
                    ASSERT_TRUE(saved(together.members[index]) == saved(apart.members[index]));
                }
            }
        }
    }
}

TEST_P(Herds, EveryInstructionSetCorrectsThePoseAlike) {
    const Character character = creature_with(GetParam());
    std::vector<Herd> herds;
    for (std::size_t target = 0; target < simd_targets().size(); ++target) herds.emplace_back(character, &hillside);
    Herd uncorrected(character, nullptr);
    float correction = 0.0f;
    for (int frame = 0; frame < 40; ++frame) {
        uncorrected.step(frame, true);
        for (std::size_t target = 0; target < herds.size(); ++target) {
            use_simd_target(target);
            herds[target].step(frame, true);
            ASSERT_LT(widest_gap(herds[target].members[1], herds[0].members[1]), 2e-3f) << simd_targets()[target];
        }
        correction = std::max(correction, widest_gap(uncorrected.members[1], herds[0].members[1]));
    }
    EXPECT_GT(correction, 0.05f);
}

INSTANTIATE_TEST_SUITE_P(ByLegs, Herds, testing::Values(2, 3, 4, 6, 8));

}  // namespace
}  // namespace sinew::test
