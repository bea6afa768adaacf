#pragma once

#include <span>
#include <string_view>

#include "sinew/project.h"
#include "sinew/skeleton.h"
#include "sinew/clip.h"

namespace sinew {

/// A character's clips by the parts they play.
struct Cast {
    const CharacterFile& document;
    std::span<const Clip> clips;
    const BodyMap& body;
    const BuiltClips& built;

    /// Null if there is none.
    [[nodiscard]] const Clip* named(std::string_view name) const noexcept;
    [[nodiscard]] const Clip* role(std::string_view name) const noexcept;

    /// The rate at which one of `clips` looks natural: above 1 for a gait that was stored in slow motion.
    [[nodiscard]] float rate(const Clip& clip) const noexcept;

    /// At that rate; 0 for no clip.
    [[nodiscard]] float speed(const Clip* clip) const noexcept;
    [[nodiscard]] bool travels(const Clip* clip) const noexcept { return speed(clip) > 0.02f * body.height; }

    [[nodiscard]] GaitSpeeds gait_speeds() const noexcept;
};

[[nodiscard]] Cast cast_of(const Project& project) noexcept;

}  // namespace sinew
