#include "app/scene/scenes/bodies/footprints.h"

#include "app/scene/actor.h"
#include "app/scene/scenes/bodies/acts.h"
#include "sinew/ground.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int kept_prints = 40;

}  // namespace

void Footprints::watch(const Actor& actor, const Ground* ground) {
    const BodyMap& body = actor.description().body;
    stamps_.resize(body.legs.size());
    for (std::size_t index = 0; index < body.legs.size(); ++index) {
        const Leg& leg = body.legs[index];
        Stamp& stamp = stamps_[index];
        // A contact that wavers in a blend is still one step.
        if (leg.ankle == no_joint || actor.contact(leg) < (stamp.print < 0 ? 0.7f : 0.3f)) {
            stamp = {};
            continue;
        }
        const glm::vec3 heel = transform_point(actor.world_from_joint(leg.ankle), leg.heel);
        const glm::vec3 tip = transform_point(actor.world_from_joint(leg.ankle), leg.tip);
        const GroundPoint under = ground ? ground->below(0.5f * (heel + tip)) : GroundPoint{};

        // The print is taken when the sole lies flattest.
        const float tilt = std::abs(glm::dot(tip - heel, under.normal));
        if (stamp.print >= 0 && (tilt >= stamp.tilt || actor.contact(leg) < 0.7f)) continue;
        if (stamp.print < 0) stamp.print = made_++;
        stamp.tilt = tilt;
        prints_.resize(std::min(made_, kept_prints));
        prints_[stamp.print % kept_prints] = {
            .position = {0.5f * (heel.x + tip.x), under.height, 0.5f * (heel.z + tip.z)},
            .normal = under.normal,
            .heading = heading_of(tip - heel),
            .size = std::max(glm::distance(heel, tip), 0.05f * body.height)};
    }
}

void Footprints::draw(DrawList& list) const {
    for (int age = 0; age < std::ssize(prints_); ++age) {
        Decal& print = list.decals.emplace_back(prints_[(made_ - 1 - age) % kept_prints]);
        print.colour.a *= 1.0f - static_cast<float>(age) / kept_prints;
    }
}

}  // namespace sinew
