#include <fmt/core.h>
#include <gmock/gmock.h>

#include "analysis/body/rig.h"
#include "tests/setup/creature.h"
#include "tests/setup/mannequin.h"
#include "tests/support/analyse.h"

namespace sinew::test {
namespace {

Lender person_with_clips() {
    return [] {
        const Mannequin person({});
        static const auto lent =
            person.sources({{"idle", person.idle()}, {"walk", person.gait({})}, {"run", person.gait(running)}});
        return lent;
    };
}

bool borrows(const Analysis& analysis) {
    return std::ranges::any_of(analysis.clips, &AnalysedClip::is_borrowed);
}

/// Empty if set-up has it right.
std::string mistake_in(const Creature& creature, const Analysis& analysis) {
    std::vector<int> ankles;
    ankles.reserve(analysis.body.legs.size());
    for (const Leg& leg : analysis.body.legs) ankles.push_back(leg.ankle);
    // One leg makes no pair, so it plays as authored.
    if (ankles != (creature.ankles.size() > 1 ? creature.ankles : std::vector<int>()))
        return fmt::format("it has {} legs, or other ones", ankles.size());
    if (analysis.role("walk") != creature.walk_name) return "the walk is " + analysis.role("walk");
    if (borrows(analysis) != creature.is_person) return creature.is_person ? "it borrows no run" : "it borrows";

    const PreparedClip walk = prepare_clip(analysis, analysis.find_clip(creature.walk_name));
    const std::vector<Affine> pose = to_model_space(analysis.skeleton, walk.raw.pose(0));
    const glm::vec3 head = pose[creature.head].translation() - pose[1].translation();
    if (glm::normalize(head)[creature.is_person ? 1 : 2] < 0.85f) return "it faces or stands another way";
    if (std::abs(walk.facts.direction) > 0.01f) return "it walks sideways";
    if (ankles.empty()) return "";
    const float speed = creature.stride * analysis.body.hip_height / 0.6f / walk.facts.duration;
    if (!walk.facts.is_gait || std::abs(walk.facts.speed / speed - 1.0f) > 0.12f)
        return fmt::format("it walks at {}, not {}", walk.facts.speed, speed);
    return "";
}

TEST(AnyBody, IsSetUpRightOrElseIsUnsureAndUnharmed) {
    constexpr unsigned count = 270;
    unsigned right = 0;
    for (unsigned seed = 0; seed < count; ++seed) {
        const Creature creature(seed, seed % 10 == 9 ? 2 : static_cast<int>(seed % 10));
        SCOPED_TRACE(creature.told);
        const Analysis analysis = analyse_with_roles(creature.sources(true), {}, person_with_clips());
        const std::string mistake = mistake_in(creature, analysis);
        right += mistake.empty();
        const auto is_unsure = [](const Decision& decision) { return decision.confidence < Decision::sure; };
        if (!mistake.empty()) {
            EXPECT_TRUE(std::ranges::any_of(analysis.rig->decisions, is_unsure)) << "it is sure, but " << mistake;
            EXPECT_FALSE(borrows(analysis)) << mistake;
        }
        if (seed % 7 != 0) continue;
        const Analysis reordered = analyse_with_roles(creature.sources(false), {}, person_with_clips());
        EXPECT_EQ(reordered.roles, analysis.roles);
        EXPECT_EQ(describe_body(reordered), describe_body(analysis));
    }
    EXPECT_GE(right, count * 9 / 10);
}

}  // namespace
}  // namespace sinew::test
