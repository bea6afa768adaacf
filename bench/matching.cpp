#include <algorithm>

#include "bench/peers.h"
#include "bench/suite.h"
#include "bench/wanderers.h"
#include "graph/matching/feature_tree.h"
#include "project/source_paths.h"
#include "sinew/matching.h"
#include "sinew/performed_takes.h"

namespace sinew::bench {
namespace {

constexpr std::size_t query_count = 512;

MatchingNodeSpec& node_of(Description& description) {
    return *const_cast<NodeSpec*>(find_matching_node(description.graph))->as<MatchingNodeSpec>();
}

/// The least cost, by a loop over every pose. It keeps four sums so that the compiler can use vectors.
float scan(std::span<const Features> poses, const Features& query) {
    float least = Match().cost;
    for (const Features& pose : poses) {
        std::array<float, 4> sums{};
        for (int first = 0; first < feature_count; first += 4) {
            for (int lane = 0; lane < 4; ++lane)
                sums[lane] += (pose[first + lane] - query[first + lane]) * (pose[first + lane] - query[first + lane]);
        }
        least = std::min(least, sums[0] + sums[1] + sums[2] + sums[3]);
    }
    return least;
}

/// Each query is a pose with the course of another moment, as when a player changes their mind, or with its own from a
/// take that is not searched. Neither starts from the cost of playing on, as the node's do.
void time_search(Suite& suite, Description description) {
    const MatchingNodeSpec& node = node_of(description);
    const FeatureScales scales(node.weights, description.body.hip_height);
    const auto poses = std::make_shared<std::vector<Features>>();
    std::vector<std::pair<const Clip*, float>> moments;
    for (const TakeSpec& take : node.takes) {
        const Clip* clip = description.find_clip(take.clip);
        const glm::vec2 range = take.range.value_or(glm::vec2(0.0f, clip->duration));
        for (int frame = 0; take.tag.empty() && frame < static_cast<int>(30.0f * (range.y - range.x)); ++frame) {
            const float time = moments.emplace_back(clip, range.x + static_cast<float>(frame) / 30.0f).second;
            poses->push_back(scales(*clip, time));
        }
    }
    const auto tree = std::make_shared<FeatureTree>(*poses);
    std::vector<std::pair<Features, PoseRange>> queries;
    for (std::size_t index = 0; index < query_count; ++index) {
        const std::size_t pose = index * poses->size() / query_count;
        const auto [clip, time] = moments[pose];
        const auto [other, other_time] = moments[(pose * 7919 + 13) % moments.size()];
        const auto is_own = [own = clip](const auto& moment) { return moment.first == own; };
        const auto first = std::ranges::find_if(moments, is_own);
        const PoseRange own{static_cast<int>(first - moments.begin()),
                            static_cast<int>(std::find_if_not(first, moments.end(), is_own) - moments.begin())};
        const bool changes_mind = index % 4 == 0;
        queries.emplace_back(
            changes_mind ? scales(features_at(*clip, time), course_of(*other, other_time)) : (*poses)[pose], own);
    }
    const auto sink = std::make_shared<float>();
    suite.time("matching/search", "sinew", queries.size(), [=] {
        return [=] {
            for (const auto& [query, own] : queries) *sink += tree->nearest(query, Match().cost, own).cost;
        };
    });
    constexpr std::size_t scanned = 32;
    suite.time("matching/search", "scan", scanned, [=] {
        return [=] {
            for (std::size_t index = 0; index < scanned; ++index) *sink += scan(*poses, queries[index].first);
        };
    });
    suite.note("matching/search", "poses_count", static_cast<double>(poses->size()));
}

void time_preparing(Suite& suite, const Subject& subject, Description description, bool is_imported) {
    const auto time = [&](const char* column) {
        suite.time(
            "matching/prepare", column, 1,
            [description] { return [description] { (void)make_character(description); }; }, Suite::Clock::wall);
    };
    time("sinew");
    for (TakeSpec& take : node_of(description).takes) {
        const glm::vec2 range = take.range.value_or(glm::vec2(0.0f, description.find_clip(take.clip)->duration));
        take.range = {range.x, range.x + std::max(0.1f * (range.y - range.x), 0.5f)};
    }
    time("a_tenth");
    if (!is_imported) return;
    suite.time(
        "matching/prepare", "import", 1,
        [&subject] { return [&subject] { (void)import_sources(subject.project.authored, subject.project.path, {}); }; },
        Suite::Clock::wall);
    suite.time(
        "matching/prepare", "whole_load", 1, [&subject] { return [&subject] { (void)open_project(subject.inputs); }; },
        Suite::Clock::wall);
}

}  // namespace

/// On the subject's own takes, or else on about as many poses as 17 minutes of capture and its mirror image hold.
void add_matching(Suite& suite, const Subject& subject) {
    if (std::ranges::none_of(std::array{"matching/search", "matching/frame", "matching/prepare"},
                             [&suite](const char* row) { return suite.wants(row); }))
        return;
    const Description& own = subject.project.character.description();
    const bool has_takes = find_matching_node(own.graph) != nullptr;
    if (!has_takes && (own.body.legs.size() < 2 || !own.travels(own.role("walk")))) return;
    const Description description = has_takes ? own : with_performed_takes(subject.project.character, 30, 69.0f);
    time_search(suite, description);
    constexpr std::size_t count = 100;
    suite.time("matching/frame", "sinew", count,
               [description] { return wanderers(make_character(description), count); });
    suite.time("matching/frame", "loops", count,
               [description] { return wanderers(make_character(without_matching(description)), count); });
    time_preparing(suite, subject, description, has_takes);
}

}  // namespace sinew::bench
