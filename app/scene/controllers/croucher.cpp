#include "app/scene/controllers/croucher.h"

#include <algorithm>

#include "app/scene/actor.h"
#include "app/scene/input.h"
#include "sinew/description.h"

namespace sinew {

void Croucher::fit(const Description& description) {
    const Clip* walk = description.role("crouch_walk");
    speed_ = walk ? walk->speed() : 0.0f;
}

void Croucher::steer(Actor& actor, const Input& input) {
    if (!actor.instance.character().find_parameter("crouch")) return;
    const bool is_held = input.keys.contains("C") || input.keys.contains("PadB");
    if (is_held || was_held_) actor.set("crouch", is_held ? 1.0f : 0.0f);
    was_held_ = is_held;
    if (is_held && speed_ > 0.0f) actor.set("speed", std::min(actor.get("speed"), speed_));
}

}  // namespace sinew
