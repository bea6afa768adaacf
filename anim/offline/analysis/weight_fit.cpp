#include "analysis/weight_fit.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include <fmt/core.h>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "analysis/clip_source.h"
#include "anim/platform/parallel.h"
#include "import/text.h"
#include "sources/sources.h"

namespace sinew {
namespace {

constexpr int max_choices = 8;  // The largest weights, among which the four are chosen.
using Choices = std::array<double, max_choices>;
using Products = std::array<Choices, max_choices>;

struct SampledPose {
    int clip = 0;
    int frame = 0;
    std::vector<Affine> palette;
};

/// Spread over the clips, and as many as a quick load allows.
std::vector<SampledPose> sample_poses(const Analysis& analysis) {
    constexpr std::size_t budget = 1'000'000;  // Vertices times poses.
    const std::size_t wanted = std::clamp<std::size_t>(budget / analysis.sources->full_weights.size(), 16, 512);
    std::size_t frames = 0;
    for (const AnalysedClip& clip : analysis.clips) frames += std::min(clip.source->raw->frame_count, 64);
    std::vector<SampledPose> poses;
    std::vector<Affine> model_pose;
    std::size_t seen = 0;
    for (int clip = 0; clip < std::ssize(analysis.clips); ++clip) {
        const RawClip& raw = *analysis.clips[clip].source->raw;
        for (int i = 0, count = std::min(raw.frame_count, 64); i < count; ++i) {
            if (seen++ % (1 + frames / wanted) != 0) continue;
            SampledPose& pose = poses.emplace_back(SampledPose{clip, i * raw.frame_count / count});
            analysis.rig->stage(raw.pose(pose.frame), model_pose);
            for (const SkinSlot& slot : analysis.sources->model->skin)
                pose.palette.push_back(model_pose[slot.joint] * slot.joint_from_bind);
        }
    }
    return poses;
}

/// The weights on `subset` that sum to 1 with the least squared error, and that error; nothing if one is negative.
std::optional<std::pair<Choices, double>> solve(const Products& products, unsigned subset) {
    std::array<int, 4> members{};
    int count = 0;
    for (int i = 0; i < max_choices; ++i) {
        if ((subset >> i & 1U) != 0) members[count++] = i;
    }
    glm::dmat4 matrix(1.0);
    glm::dvec4 ones(0.0);
    for (int a = 0; a < count; ++a) {
        ones[a] = 1.0;
        for (int b = 0; b < count; ++b) matrix[a][b] = products[members[a]][members[b]];
    }
    const glm::dvec4 solution = glm::inverse(matrix) * ones;
    const double sum = glm::dot(solution, ones);
    Choices weights{};
    for (int a = 0; a < count; ++a) {
        if (!((weights[members[a]] = solution[a] / sum) >= 0.0)) return std::nullopt;
    }
    return std::pair(weights, 1.0 / sum);
}

struct Miss {
    float metres = 0.0f;
    std::size_t pose = 0;
};

Miss fit_vertex(const FullWeights& full, std::span<const SampledPose> poses, Vertex& vertex) {
    const int count = std::min(static_cast<int>(full.slots.size()), max_choices);
    // Where each joint alone would put the vertex, from where it should be.
    std::vector<std::array<glm::vec3, max_choices>> offsets(poses.size());
    Products products{};
    for (std::size_t pose = 0; pose < poses.size(); ++pose) {
        glm::vec3 wanted(0.0f);
        for (const auto& [slot, weight] : full.slots)
            wanted += weight * transform_point(poses[pose].palette[slot], vertex.position);
        for (int a = 0; a < count; ++a) {
            offsets[pose][a] = transform_point(poses[pose].palette[full.slots[a].first], vertex.position) - wanted;
            for (int b = 0; b <= a; ++b)
                products[b][a] = products[a][b] += glm::dot(offsets[pose][a], offsets[pose][b]);
        }
    }
    // Joints that the clips never part may be parted later, so straying from the authored weights costs a little too.
    constexpr double loyalty = 0.003;
    double spread = 1e-12;
    double square = 0.0;
    for (int a = 0; a < count; ++a) {
        spread += full.slots[a].second * products[a][a];
        square += full.slots[a].second * full.slots[a].second;
    }
    for (int a = 0; a < count; ++a) {
        for (int b = 0; b < count; ++b)
            products[a][b] =
                products[a][b] / spread + loyalty * ((a == b) - full.slots[a].second - full.slots[b].second + square);
    }

    std::pair<Choices, double> best{{1.0}, products[0][0]};
    for (unsigned subset = 1; subset < 1U << count; ++subset) {
        const auto found = std::popcount(subset) <= 4 ? solve(products, subset) : std::nullopt;
        if (found && found->second < best.second) best = *found;
    }
    std::array<int, max_choices> order{0, 1, 2, 3, 4, 5, 6, 7};
    std::ranges::stable_sort(order, std::greater(), [&best](int index) { return best.first[index]; });
    for (std::size_t rank = 0; rank < 4; ++rank) {
        vertex.weights[rank] = static_cast<float>(best.first[order[rank]]);
        vertex.slots[rank] = full.slots[order[vertex.weights[rank] > 0.0f ? rank : 0]].first;
    }

    Miss worst;
    for (std::size_t pose = 0; pose < poses.size(); ++pose) {
        glm::vec3 error(0.0f);
        for (std::size_t rank = 0; rank < 4; ++rank) error += vertex.weights[rank] * offsets[pose][order[rank]];
        if (glm::length(error) > worst.metres) worst = {glm::length(error), pose};
    }
    return worst;
}

}  // namespace

void fit_weights(Analysis& analysis) {
    const Sources& sources = *analysis.sources;
    analysis.model = sources.model;
    const std::vector<FullWeights>& crowded = sources.full_weights;
    if (crowded.empty()) return;
    // Formats that repeat a vertex for each corner would count it many times.
    std::set<std::array<float, 3>> places;
    for (const FullWeights& full : crowded) {
        const glm::vec3& point = sources.model->meshes[full.mesh].vertices[full.vertex].position;
        places.insert({point.x, point.y, point.z});
    }
    Problem problem{
        Severity::notice, sources.model_file.string(),
        fmt::format("the weights of {} were brought down to four", counted(places.size(), "vertex", "vertices"))};

    if (const std::vector<SampledPose> poses = sample_poses(analysis); !poses.empty()) {
        const auto model = std::make_shared<Model>(*sources.model);
        std::vector<Miss> misses(crowded.size());
        for_each_in_parallel(crowded.size(), [&](std::size_t i) {
            misses[i] = fit_vertex(crowded[i], poses, model->meshes[crowded[i].mesh].vertices[crowded[i].vertex]);
        });
        analysis.model = model;
        const auto worst = std::ranges::max_element(misses, {}, &Miss::metres);
        const AnalysedClip& clip = analysis.clips[poses[worst->pose].clip];
        problem.joint = analysis.skeleton.names[model->skin[crowded[worst - misses.begin()].slots[0].first].joint];
        problem.clip = clip.name;
        problem.time = clip.source->raw->time_of(poses[worst->pose].frame);
        problem.message += fmt::format(", which moves the skin near \"{}\" by {} in \"{}\"", problem.joint,
                                       length_text(worst->metres), clip.name);
        if (worst->metres > 0.005f * analysis.body.height) problem.severity = Severity::warning;
    }
    analysis.problems.push_back(std::move(problem));
}

}  // namespace sinew
