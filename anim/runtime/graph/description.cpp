#include "sinew/description.h"

#include <algorithm>
#include <cmath>

#include "core/failure.h"
#include "pose/clip_samples.h"
#include "sinew/names.h"

namespace sinew {
namespace {

const Clip& named_clip(const Description& description, std::string_view name) {
    const Clip* clip = description.find_clip(name);
    if (!clip) raise_error(Error(unknown_name("clip", name, names_of(description.clips))));
    return *clip;
}

/// What `to` has and `from` lacks stays at rest.
RawClip moved_by_name(const Clip& clip, const Skeleton& from, const Skeleton& to) {
    const RawClip source = to_raw_clip(clip, from);
    RawClip raw(to, source.frame_count, source.duration);
    if (clip.is_additive()) {
        std::ranges::fill(raw.transforms, Transform{});
        std::ranges::fill(raw.channel_values, 0.0f);
    }
    for (int joint = 0; joint < to.joint_count(); ++joint) {
        const int own = from.find_joint(to.names[joint]);
        for (int frame = 0; own >= 0 && frame < raw.frame_count; ++frame)
            raw.pose(frame)[joint] = source.pose(frame)[own];
    }
    for (int channel = 0; channel < to.channel_count(); ++channel) {
        const int own = from.find_channel(to.channel_names[channel]);
        for (int frame = 0; own >= 0 && frame < raw.frame_count; ++frame)
            raw.channels(frame)[channel] = source.channels(frame)[own];
    }
    return raw;
}

}  // namespace

const Clip* Description::find_clip(std::string_view name) const noexcept {
    const auto found = std::ranges::find(clips, name, &Clip::name);
    return found == clips.end() ? nullptr : &*found;
}

const Clip* Description::role(std::string_view name) const noexcept {
    const auto found = std::ranges::find(roles, name, &Role::name);
    return found == roles.end() || found->clip.empty() ? nullptr : find_clip(found->clip);
}

GaitSpeeds Description::gait_speeds() const noexcept {
    const Clip* run = role("run");
    const Clip* walk = role("walk") != nullptr ? role("walk") : run;
    if (walk == nullptr) return {};

    // Legs swing like pendulums, so gaits of any size are alike at the same share of this speed.
    const float pendulum = std::sqrt(9.81f * std::max(body.hip_height, 1e-3f));
    if (!travels(walk)) return {0.45f * pendulum, 1.1f * pendulum};
    const float own = walk->speed();
    if (run != nullptr && run->speed() > 1.1f * own) return {own, run->speed()};

    // One gait must do for both.
    const bool is_run = own > 0.75f * pendulum;
    return is_run ? GaitSpeeds{0.55f * own, own} : GaitSpeeds{own, 1.7f * own};
}

void share_clips(const Description& from, Description& to) {
    if (std::ranges::none_of(to.skeleton.names,
                             [&from](const auto& name) { return from.skeleton.find_joint(name) >= 0; }))
        raise_error(Error("these clips cannot be shared: the skeletons have no joint in common"));
    const bool is_same =
        from.skeleton.names == to.skeleton.names && from.skeleton.channel_names == to.skeleton.channel_names;
    for (const Clip& clip : from.clips) {
        if (to.find_clip(clip.name)) continue;
        Clip& added = to.clips.emplace_back(clip);
        if (is_same) continue;
        const RawClip raw = moved_by_name(clip, from.skeleton, to.skeleton);
        added.samples = make_clip(clip.name, raw).samples;
        measure_clip(to.skeleton, to.body, raw, added);
    }
    for (const Role& role : from.roles) {
        if (std::ranges::count(to.roles, role.name, &Role::name) == 0) to.roles.push_back(role);
    }
}

std::string add_difference_clip(Description& description, std::string_view clip, std::string_view reference,
                                float time) {
    Clip made = named_clip(description, clip);
    const Clip& base = named_clip(description, reference.empty() ? clip : reference);
    if (made.is_additive() || base.is_additive()) raise_error(Error("a difference clip is made from ordinary clips"));
    RawClip raw = to_raw_clip(made, description.skeleton);
    subtract_pose(description.body, to_raw_clip(base, description.skeleton), time, made, raw);
    do {
        made.name += " (difference)";
    } while (description.find_clip(made.name));
    made.additive_reference = base.name;
    made.samples = make_clip(made.name, raw).samples;
    made.footwork.clear();
    made.footsteps.clear();
    return description.clips.emplace_back(std::move(made)).name;
}

MaskSpec upper_body_mask(const Description& description, std::string name) {
    const BodyMap& body = description.body;
    MaskSpec mask{std::move(name)};
    const auto add = [&](int joint, float weight, int feather) {
        mask.parts.push_back({description.skeleton.names[joint], weight, feather});
    };
    const int top = body.spine.empty() ? no_joint : body.spine.front();
    if (top != no_joint) add(top, 1.0f, static_cast<int>(body.spine.size()) - 1);

    // Some rigs hang the legs from the spine, or the arms and head from elsewhere.
    for (const Leg& leg : body.legs) {
        if (leg.hip != no_joint && description.skeleton.is_under(leg.hip, top)) add(leg.hip, 0.0f, 0);
    }
    std::vector limbs{body.head};
    for (const Arm& arm : body.arms) limbs.push_back(arm.clavicle != no_joint ? arm.clavicle : arm.shoulder);
    for (const int joint : limbs) {
        if (joint != no_joint && !description.skeleton.is_under(joint, top)) add(joint, 1.0f, 0);
    }
    return mask;
}

}  // namespace sinew
