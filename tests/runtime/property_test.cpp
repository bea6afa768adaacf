#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#include <gtest/gtest.h>

#include "graph/blend_space.h"
#include "graph/character_data.h"
#include "tests/runtime/random_graphs.h"
#include "tests/support/allocations.h"
#include "tests/support/saved.h"

namespace sinew::test {
namespace {

/// Its palette starts with the end of the chain.
Character random_character(Rng& rng) {
    Toy toy = rng.toy();
    toy.description.model = std::make_shared<Model>(Model{.skin = {{10}, {3}}});
    return toy.with(rng.tree(3, false, false));
}

TEST(Property, RandomGraphsGiveSoundPosesAndAllocateNothing) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        const Toy toy = rng.toy();
        Playing playing(toy.with(rng.tree(3, false, false)));
        for (int count = 0; count < 120; ++count) {
            if (count == 80) {
                const Character edited = toy.with(rng.tree(3, false, false));
                playing.instance.rebind(edited);
                playing.workspace.fit(edited);
            }
            const auto parameter = static_cast<ParameterId>(rng.below(12));
            const float value = rng.below(3) == 0 ? 0.0f : rng.between(-1.5f, 1.5f);
            const double seconds = rng.time_step();

            const std::size_t before = allocations;
            playing.instance.set(parameter, value);
            advance({&playing.instance, 1}, seconds, playing.workspace);
            ASSERT_EQ(allocations, before);

            // With no scale in the clips, the chain's end is a pure rotation only if every rotation has unit length.
            const Affine tip = playing.joint(10);
            for (const glm::vec4& row : tip.rows) ASSERT_NEAR(glm::length(glm::vec3(row)), 1.0f, 1e-3f);
            ASSERT_LT(glm::length(tip.translation() + playing.instance.placement().position), 1e5f);
            float base_weight = 0.0f;
            for (const PlayingClip& each : playing_clips(playing.instance))
                base_weight += each.layer == LayerId{} ? each.weight : 0.0f;
            ASSERT_NEAR(base_weight, 1.0f, 1e-4f);
        }
    }
}

TEST(Property, RandomGraphsPlayAlikeInABatchWhichAllocatesNothing) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        const Character character = random_character(rng);
        Workspace workspace(character);
        std::vector<Instance> batch(20, Instance(character));
        for (int frame = 0; frame < 20; ++frame) {
            for (Instance& instance : batch) instance.set(ParameterId{rng.below(4)}, rng.between(-1.5f, 1.5f));
            std::vector<Instance> alone = batch;
            const double seconds = rng.time_step();
            const std::size_t before = allocations;
            advance(batch, seconds, workspace);
            ASSERT_EQ(allocations, before);
            for (std::size_t index = 0; index < batch.size(); ++index) {
                advance({&alone[index], 1}, seconds, workspace);
                ASSERT_TRUE(saved(batch[index]) == saved(alone[index]));
            }
        }
    }
}

TEST(Property, RandomGraphsPlayAlikeHoweverSeldomTheyAreEvaluated) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        Rng rng(seed);
        const Character character = random_character(rng);
        Workspace workspace(character);
        std::vector<Instance> pair(2, Instance(character));
        for (int frame = 0; frame < 120; ++frame) {
            const auto parameter = static_cast<ParameterId>(rng.below(12));
            const float value = rng.between(-1.5f, 1.5f);
            const double seconds = rng.time_step();
            for (Instance& each : pair) {
                each.set(parameter, value);
                each.update(seconds);
            }
            pair[0].evaluate(workspace);
            if (rng.below(10) != 0) continue;
            pair[1].evaluate(workspace);
            ASSERT_EQ(pair[0].palette()[0].rows, pair[1].palette()[0].rows) << "seed " << seed << ", frame " << frame;
        }
    }
}

// Between the host's changes an update skips the machines' decisions. It must not miss one.
TEST(Property, RandomGraphsTakeEveryTransitionWhileTheirWeightsEase) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        Rng rng(seed);
        const Character character = random_character(rng);
        Workspace workspace(character);
        std::vector<Instance> pair(2, Instance(character));
        for (int frame = 0; frame < 240; ++frame) {
            const auto parameter = static_cast<ParameterId>(rng.below(12));
            const float value = rng.between(-1.5f, 1.5f);
            if (rng.below(12) == 0) {
                for (Instance& each : pair) each.set(parameter, value);
            }
            // The second always decides, but like the first forgets exit times that went by with no transition ready.
            Header& header = state_of(pair[1])[header_slot];
            if (header.outlook == Outlook::easing) header.outlook = Outlook::open;
            header.was_watched = state_of(pair[0])[header_slot].was_watched;
            advance(pair, 1.0 / 60.0, workspace);
            ASSERT_EQ(pair[0].state(), pair[1].state()) << "seed " << seed << ", frame " << frame;
            ASSERT_TRUE(near(pair[0].palette()[0].translation(), pair[1].palette()[0].translation(), 1e-3f))
                << "seed " << seed << ", frame " << frame;
        }
    }
}

TEST(Property, NoSplitOfTimeLosesOrDoublesAnEvent) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        Toy toy;
        const float duration = rng.between(0.5f, 2.0f);
        Clip& loop = toy.add_still("loop", 0, duration);
        loop.events = {{"a", 0.0f}, {"b", rng.between(0.1f, 0.9f) * duration}};
        if (rng.below(2) == 0) loop.foot_downs = {0.95f * duration, 0.05f * duration};
        const float rate = rng.between(0.5f, 2.0f) * (rng.below(2) == 0 ? 1.0f : -1.0f);
        Playing playing(toy.with({.settings = ClipNodeSpec{.clip = "loop", .rate = {.value = rate}}}));

        // Just short of five loops, so that each event has come round exactly five times.
        for (double left = 4.99 * duration / std::abs(rate); left > 0.0;) {
            const double seconds =
                std::min<double>(left, rng.below(5) == 0 ? rng.between(0, 2) : rng.between(0, 0.05f));
            playing.step(seconds);
            left -= seconds;
        }
        for (const char* name : {"a", "b"})
            ASSERT_EQ(std::count(playing.events.begin(), playing.events.end(), name), 5);
        ASSERT_EQ(playing.events.size(), loop.foot_downs.empty() ? 10u : 20u);
    }
}

TEST(Property, APlaneReproducesAnyPointInsideIt) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        // A small grid makes collinear, cocircular and equal points common.
        std::vector<glm::vec2> points(1 + rng.below(14));
        for (glm::vec2& point : points) point = glm::vec2(rng.below(5), rng.below(5)) * (seed % 2 == 0 ? 1.0f : 0.1f);
        const PlaneSpace plane(points);
        const auto any = [&] { return points[rng.below(static_cast<int>(points.size()))]; };
        for (int count = 0; count < 20; ++count) {
            const glm::vec2 query = glm::mix(glm::mix(any(), any(), rng.between(0, 1)), any(), rng.between(0, 1));
            PointWeights weights = plane.weigh(query);
            glm::vec3 sum(0.0f);
            for (const auto& entry : weights.all()) sum += glm::vec3(points[entry.point], 1.0f) * entry.weight;
            ASSERT_TRUE(near(sum, {query, 1.0f}));
        }
    }
}

}  // namespace
}  // namespace sinew::test
