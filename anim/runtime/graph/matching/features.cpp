#include "graph/matching/features.h"

#include <algorithm>

#include "sinew/maths.h"

namespace sinew {
namespace {

// How widely each part ranges in people's walks and runs, in hip heights. They are fixed, and not measured from the
// takes, so that a cost means the same with any data: a set of straight walks has no spread of facings at all.
constexpr MatchingWeights usual_spreads{
    .feet = 0.17f, .foot_velocity = 1.1f, .hips = 0.55f, .path = 0.38f, .facing = 0.3f};

constexpr float closing_seconds = 0.25f;  // Over which a clip's last velocity is measured.

constexpr float steering_share = 0.35f;  // Of the cost of not turning at all.
constexpr float least_steering_cost = 2.0f;

Course straightened(const Course& course) {
    Course straight;
    for (std::size_t point = 1; point < course.size(); ++point) {
        const glm::vec3 from = point > 1 ? course[point - 1].position : glm::vec3(0.0f);
        straight[point].position.z = straight[point - 1].position.z + glm::distance(from, course[point].position);
    }
    return straight;
}

}  // namespace

Course course_of(const Clip& clip, float time) noexcept {
    const Placement from_now = inverse(clip.root_at(time));
    const float closing = std::min(closing_seconds, clip.duration);
    Course course;
    for (std::size_t point = 1; point < course.size(); ++point) {
        const float then = time + course_step * static_cast<float>(point);
        Placement root = clip.root_at(then);
        if (then > clip.duration && closing > 0.0f) {
            root.position +=
                (root.position - clip.root_at(clip.duration - closing).position) * ((then - clip.duration) / closing);
        }
        course[point] = from_now * root;
    }
    return course;
}

FeatureScales::FeatureScales(const MatchingWeights& weights, float hip_height) noexcept
    : scales_{weights.feet / (usual_spreads.feet * hip_height),
              weights.foot_velocity / (usual_spreads.foot_velocity * hip_height),
              weights.hips / (usual_spreads.hips * hip_height), weights.path / (usual_spreads.path * hip_height),
              weights.facing / usual_spreads.facing} {}

Features FeatureScales::operator()(const PoseFeatures& pose, const Course& course) const noexcept {
    constexpr float stature_rate = 5.0f;  // Per second: what makes the hips' height comparable with their velocity.
    Features features;
    float* next = features.data();
    const auto put = [&next](float scale, std::initializer_list<float> values) {
        for (const float value : values) *next++ = scale * value;
    };
    for (const glm::vec3& foot : {pose.place.left, pose.place.right}) put(scales_.feet, {foot.x, foot.y, foot.z});
    for (const glm::vec3& foot : {pose.velocity.left, pose.velocity.right})
        put(scales_.foot_velocity, {foot.x, foot.y, foot.z});
    const glm::vec3& hips = pose.velocity.hips;
    put(scales_.hips, {hips.x, hips.y, hips.z, stature_rate * pose.place.hips.y});
    const std::span future = std::span(course).subspan(1);
    for (const Placement& point : future) put(scales_.path, {point.position.x, point.position.z});
    for (const Placement& point : future) put(scales_.facing, {std::sin(point.heading), std::cos(point.heading)});
    return features;
}

Query::Query(const FeatureScales& scales, const PoseFeatures& pose, const Course& course) noexcept
    : plain(scales(pose, course)),
      straight(scales(pose, straightened(course))),
      steering_cost(least_steering_cost + steering_share * cost_between(plain, straight)) {}

float Query::cost_of(const Features& features) const noexcept {
    return std::min(cost_between(plain, features), cost_between(straight, features) + steering_cost);
}

float cost_between(const Features& a, const Features& b, int first, int end) noexcept {
    float sum = 0.0f;
    for (int index = first; index < end; ++index) sum += (a[index] - b[index]) * (a[index] - b[index]);
    return sum;
}

}  // namespace sinew
