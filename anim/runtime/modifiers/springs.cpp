#include "modifiers/springs.h"

#include <utility>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float spring_step = 1.0f / 60.0f;
constexpr int settling_steps = 90;  // Taken before the first frame, so that hair starts where it hangs.
constexpr float settling_drag = 0.25f;
constexpr float straightening = 0.3f;  // The share of too sharp a bend that a step takes out.

/// A thing at the last evaluation and at this one, each in its own model space.
template <class Value>
struct Keyed {
    Value before;
    Value now;

    void move_on(const Value& value, bool has_past) noexcept {
        before = has_past ? now : value;
        now = value;
    }
};

struct SwingState {
    BodyTracker tracker;
    float since_step;
    bool has_started;
};

struct ChainState {
    Affine centre;       ///< At the last evaluation.
    Transform old_view;  ///< From the model space to the last evaluation's, for what is at rest in the chain's frame.
    Transform view;      ///< The same, to the instant being solved.
    float weight;
};

struct LinkState {
    Keyed<glm::vec3> animated_head;
    Keyed<glm::vec3> animated_bone;
    // As of the last step, in the chain's frame.
    glm::vec3 tip;
    glm::vec3 tip_motion;
    glm::vec3 last_head;
    // Of the instant being solved.
    glm::vec3 anchor;  ///< The animated head.
    glm::vec3 head;
    glm::quat turn;  ///< From the animated pose, with its parents'.
    float angle;
};

struct SolidState {
    Keyed<Collider> moving;
    Collider shape;  ///< At the instant being solved.
};

}  // namespace

/// One evaluation of one instance. A chain's frame is the world, or its centre's; it is kept lined up with the model.
class Springs::Pass {
public:
    Pass(const Springs& rig, std::byte* state)
        : swing(*reinterpret_cast<SwingState*>(state)),
          chains(reinterpret_cast<ChainState*>(&swing + 1), rig.chains_.size()),
          links(reinterpret_cast<LinkState*>(chains.data() + chains.size()), rig.links_.size()),
          solids(reinterpret_cast<SolidState*>(links.data() + links.size()), rig.solids_.size()),
          rig_(rig) {}

    void run(const ModifierFrame& frame) {
        // After a teleport the chains are as they were against the body.
        BodyStep<float> step;
        const bool follows_on = swing.tracker.follow(frame, rig_.size_, step);
        const bool is_sound =
            std::ranges::all_of(links, [](const LinkState& link) { return std::isfinite(glm::length(link.tip)); });
        swing.has_started = swing.has_started && is_sound;
        read_pose(frame, follows_on && swing.has_started ? std::optional(step) : std::nullopt);
        if (!std::exchange(swing.has_started, true)) settle();

        const float seconds = step.seconds;
        float time = spring_step - swing.since_step;
        for (; time <= 1.0001f * seconds; time += spring_step) solve(std::min(time / seconds, 1.0f), 1.0f, true);
        swing.since_step = std::clamp(seconds - (time - spring_step), 0.0f, 0.9999f * spring_step);
        if (swing.since_step > 1e-3f * spring_step || seconds < 1e-3f * spring_step)
            solve(1.0f, swing.since_step / spring_step, false);
        write_pose(frame.pose);
    }

    SwingState& swing;
    std::span<ChainState> chains;
    std::span<LinkState> links;
    std::span<SolidState> solids;

private:
    void read_pose(const ModifierFrame& frame, const std::optional<BodyStep<float>>& step) {
        const PoseEditor& pose = frame.pose;
        for (std::size_t index = 0; index < chains.size(); ++index) {
            const Chain& chain = rig_.chains_[index];
            ChainState& own = chains[index];
            own.weight = chain.always ? 1.0f : 1.0f - frame.animated_share(chain.joints);
            own.old_view = {};
            if (step && chain.centre != no_joint) {
                own.old_view = decompose(own.centre * inverse(pose[chain.centre]));
            } else if (step) {
                own.old_view = {turn_by(step->turn - step->heading) * step->moved, turn_by(step->turn)};
            }
            if (chain.centre != no_joint) own.centre = pose[chain.centre];
        }
        for (std::size_t index = 0; index < links.size(); ++index) {
            const Link& link = rig_.links_[index];
            LinkState& own = links[index];
            const glm::vec3 head = pose.position(link.joint);
            const glm::vec3 tip =
                link.next == no_joint ? transform_point(pose[link.joint], link.tip) : pose.position(link.next);
            if (!step) {
                own.tip += head - own.animated_head.now;
                own.last_head += head - own.animated_head.now;
                own.tip_motion = glm::vec3(0.0f);
            }
            own.animated_head.move_on(head, step.has_value());
            own.animated_bone.move_on(tip - head, step.has_value());
            const Transform& old_view = chains[link.chain].old_view;
            const glm::quat back = glm::conjugate(old_view.rotation);
            own.tip = back * (own.tip - old_view.translation);
            own.last_head = back * (own.last_head - old_view.translation);
            own.tip_motion = back * own.tip_motion;
        }
        for (std::size_t index = 0; index < solids.size(); ++index) {
            const Solid& solid = rig_.solids_[index];
            solids[index].moving.move_on(solid.joint == no_joint ? solid.shape : solid.shape.moved(pose[solid.joint]),
                                         step.has_value());
        }
    }

    void settle() {
        swing.since_step = 0.0f;
        for (LinkState& link : links) {
            link.last_head = link.animated_head.now;
            link.tip = link.last_head + link.animated_bone.now;
            link.tip_motion = glm::vec3(0.0f);
        }
        for (int step = 0; step < settling_steps; ++step) {
            solve(1.0f, 1.0f, true);
            for (LinkState& link : links) link.tip_motion *= 1.0f - settling_drag;
        }
    }

    /// Takes a `share` of a step, against the pose that far `through` the frame.
    void solve(float through, float share, bool is_kept) {
        for (ChainState& chain : chains) {
            chain.view = {
                (1.0f - through) * chain.old_view.translation,
                glm::normalize(glm::lerp(chain.old_view.rotation * std::copysign(1.0f, chain.old_view.rotation.w),
                                         no_rotation, through))};
        }
        for (SolidState& solid : solids) {
            solid.shape = solid.moving.now;
            solid.shape.start = glm::mix(solid.moving.before.start, solid.moving.now.start, through);
            solid.shape.axis = glm::mix(solid.moving.before.axis, solid.moving.now.axis, through);
        }
        for (std::size_t index = 0; index < links.size(); ++index) solve_link(index, through, share, is_kept);
    }

    void solve_link(std::size_t index, float through, float share, bool is_kept) {
        const Link& link = rig_.links_[index];
        const Chain& chain = rig_.chains_[link.chain];
        const Transform& view = chains[link.chain].view;
        LinkState& own = links[index];

        own.head = own.anchor = glm::mix(own.animated_head.before, own.animated_head.now, through);
        own.turn = no_rotation;
        if (link.parent >= 0) {
            const LinkState& above = links[link.parent];
            own.head = above.head + above.turn * (own.anchor - above.anchor);
            own.turn = above.turn;
        }
        const glm::vec3 bone = own.turn * glm::mix(own.animated_bone.before, own.animated_bone.now, through);
        const float length = glm::length(own.animated_bone.now);
        const glm::vec3 way = unit_or(bone, -up_axis);
        const auto on_bone = [&](const glm::vec3& point) { return own.head + length * unit_or(point - own.head, way); };

        const glm::vec3 last_tip = view.translation + view.rotation * own.tip;
        const glm::vec3 head_motion = own.head - (view.translation + view.rotation * own.last_head);
        const glm::vec3 motion = (1.0f - chain.drag) * (view.rotation * own.tip_motion);
        glm::vec3 tip =
            last_tip + chain.damping * head_motion +
            share * ((1.0f - chain.damping) * motion + spring_step * (chain.stiffness * way + chain.gravity));
        if (const glm::vec3 swung = unit_or(tip - own.head, way); glm::dot(swung, way) < link.least_cosine) {
            const float excess = 1.0f - std::acos(link.least_cosine) / std::acos(std::max(glm::dot(swung, way), -1.0f));
            tip = own.head + glm::mix(swung, way, share * straightening * excess);
        }
        tip = on_bone(tip);
        for (const Contact& contact : link.contacts) {
            const Collider& shape = solids[contact.collider].shape;
            const float along = chain.whole_bones ? shape.nearest_along(own.head, tip) : 1.0f;
            const glm::vec3 push = shape.push(glm::mix(own.head, tip, along), contact.margin);
            if (push != glm::vec3(0.0f)) tip = on_bone(tip + push / along);
        }
        if (length > 1e-7f) own.turn = glm::normalize(rotation_between(way, tip - own.head) * own.turn);
        if (!is_kept) return;
        const glm::quat back = glm::conjugate(view.rotation);
        own.tip_motion = back * (tip - last_tip);
        own.tip = back * (tip - view.translation);
        own.last_head = back * (own.head - view.translation);
    }

    /// From the tips up, so that each joint is still where it was animated when it is turned.
    void write_pose(const PoseEditor& pose) {
        for (std::size_t index = links.size(); index-- > 0;) {
            const Link& link = rig_.links_[index];
            LinkState& own = links[index];
            const glm::quat above = link.parent < 0 ? no_rotation : links[link.parent].turn;
            const glm::vec3 swing_by = chains[link.chain].weight * to_rotation_vector(glm::conjugate(above) * own.turn);
            own.angle = glm::length(swing_by);
            if (own.angle > 0.0f)
                pose.move(link.joint, rigid_move(own.anchor, from_rotation_vector(swing_by), own.anchor));
        }
    }

    const Springs& rig_;
};

std::size_t Springs::state_size() const noexcept {
    if (links_.empty()) return 0;
    return sizeof(SwingState) + chains_.size() * sizeof(ChainState) + links_.size() * sizeof(LinkState) +
           solids_.size() * sizeof(SolidState);
}

void Springs::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    Pass(*this, state).run(frame);
}

void Springs::carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
    const auto& earlier = static_cast<const Springs&>(old);
    if (earlier.chains_.size() == chains_.size() &&
        std::ranges::equal(earlier.links_, links_, {}, &Link::joint, &Link::joint))
        Modifier::carry_over(state, old, old_state);
}

void Springs::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    if (links_.empty()) return;
    const Pass pass(*this, const_cast<std::byte*>(state));
    Correction swing{"spring"};
    for (std::size_t index = 0; index < links_.size(); ++index) {
        if (!subtrees_.is_under(joint, links_[index].joint)) continue;
        swing.weight = pass.chains[links_[index].chain].weight;
        swing.angle += pass.links[index].angle;
        if (links_[index].joint == joint)
            swing.distance = swing.weight * glm::distance(pass.links[index].head, pass.links[index].anchor);
    }
    corrections.push_back(std::move(swing));
}

}  // namespace sinew
