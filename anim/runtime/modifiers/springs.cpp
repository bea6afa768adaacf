#include "modifiers/springs.h"

#include "modifiers/lane_kernels.h"

namespace sinew {

std::size_t Springs::state_size() const noexcept {
    if (links.empty()) return 0;
    return sizeof(BodyTracker) + sizeof(SpringClock<float>) + centres.size() * sizeof(SpringSpace) +
           solids.size() * sizeof(SolidPlace<float>) + links.size() * sizeof(LinkState) + chains.size() * sizeof(float);
}

Springs::Parts Springs::parts_of(std::byte* state) const noexcept {
    Parts parts{reinterpret_cast<BodyTracker*>(state)};
    parts.clock = reinterpret_cast<SpringClock<float>*>(parts.tracker + 1);
    parts.spaces = reinterpret_cast<SpringSpace*>(parts.clock + 1);
    parts.solids = reinterpret_cast<SolidPlace<float>*>(parts.spaces + centres.size());
    parts.links = reinterpret_cast<LinkState*>(parts.solids + solids.size());
    parts.weights = reinterpret_cast<float*>(parts.links + links.size());
    return parts;
}

[[gnu::flatten]] void Springs::apply_to(const Bodies& bodies) const noexcept {
    std::array<Parts, max_batch_size> members;
    auto parts = members.begin();
    for (const Body& body : bodies.members) {
        *parts = parts_of(body.state);
        BodyStep<float> step;
        SpringClock<float>& clock = *parts->clock;
        const float has_past = parts->tracker->follow(*body.frame, size_, step) ? clock.has_settled : 0.0f;
        float min_weight = 1.0f;
        float* weight = parts->weights;
        for (const Chain& chain : chains) {
            *weight = chain.always ? 1.0f : 1.0f - body.frame->animated_share(chain.joints);
            min_weight = std::min(min_weight, *weight++);
        }
        clock = {clock.since_step, clock.has_settled, step.seconds, has_past,
                 min_weight,       step.moved,        step.heading, step.turn};
        ++parts;
    }
    lane_kernels(bodies).springs(*this, bodies, members.data());
}

void Springs::carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
    const auto& earlier = static_cast<const Springs&>(old);
    if (earlier.chains.size() == chains.size() && earlier.centres == centres &&
        std::ranges::equal(earlier.links, links, {}, &Link::joint, &Link::joint))
        Modifier::carry_over(state, old, old_state);
}

void Springs::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    if (links.empty()) return;
    const Parts parts = parts_of(const_cast<std::byte*>(state));
    Correction swing{"spring"};
    for (std::size_t index = 0; index < links.size(); ++index) {
        const Link& link = links[index];
        if (!subtrees_.is_under(joint, link.joint)) continue;
        const LinkPose<float>& shown = parts.links[index].shown;
        const glm::quat above = link.parent < 0 ? no_rotation : parts.links[link.parent].shown.turn;
        swing.weight = parts.weights[link.chain];
        swing.angle += glm::length(to_rotation_vector(glm::conjugate(above) * shown.turn));
        if (link.joint == joint) swing.distance = glm::distance(shown.head, shown.anchor);
    }
    corrections.push_back(std::move(swing));
}

}  // namespace sinew
