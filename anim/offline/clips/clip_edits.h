#pragma once

#include <span>

#include "sinew/character_file.h"
#include "sinew/clip.h"
#include "sinew/skeleton.h"

// What a character file can do to one clip. Those that take a spec throw SpecError.
namespace sinew {

/// A foot now lands where it used to lift.
void reverse_clip(const BodyMap& body, Clip& clip, RawClip& raw);

void set_foot_downs(const ClipSpec& spec, Clip& clip);
void add_event(const EventSpec& spec, Clip& clip);

/// `skeleton` must have the curve's channel.
void add_curve(const CurveSpec& spec, const Skeleton& skeleton, RawClip& raw);

/// Replaces any of the same name.
void add_locator(const LocatorSpec& spec, const Skeleton& skeleton, const RawClip& raw, Clip& clip);

/// `time`, clamped if it is outside the clip by no more than rounding.
[[nodiscard]] float time_in_clip(float time, const Clip& clip, const Origin& origin);

/// Makes a difference clip an ordinary one again, on the rest pose.
void add_rest_pose(const Skeleton& skeleton, RawClip& difference);

}  // namespace sinew
