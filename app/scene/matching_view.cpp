#include "app/scene/matching_view.h"

#include "app/scene/actor.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {

std::optional<MatchingView> matching_of(const Actor& actor, int candidates) {
    const NodeSpec* node = find_matching_node(actor.description().graph);
    return node ? inspect_matching(actor.instance, *node, candidates) : std::nullopt;
}

void draw_courses(const Actor& actor, DrawList& list) {
    const std::optional<MatchingView> view = matching_of(actor);
    if (!view || !view->is_playing) return;
    const glm::vec3 lift = 0.01f * actor.height() * up_axis;
    const auto draw = [&](const Course& course, const glm::vec4& colour) {
        for (std::size_t point = 1; point < course.size(); ++point) {
            list.lines.push_back({course[point - 1].position + lift, course[point].position + lift, colour, 3.0f});
            list.decals.push_back({.kind = Decal::Kind::arrow,
                                   .position = course[point].position,
                                   .heading = course[point].heading,
                                   .size = 0.16f * actor.height(),
                                   .colour = colour});
        }
    };
    draw(view->wished, {0.05f, 0.3f, 0.9f, 0.85f});
    draw(view->chosen, {0.95f, 0.3f, 0.04f, 0.85f});
}

}  // namespace sinew
