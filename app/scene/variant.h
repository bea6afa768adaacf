#pragma once

#include <string>

#include "sinew/character.h"

namespace sinew {

struct Input;

/// The changes to a character's graph that an input asks for: previews, manual weights and the switches.
struct Variant {
    std::string clip;
    bool holds_clip = false;
    bool is_manual = false;
    bool without_phase_sync = false;
    bool without_blended_period = false;
    bool without_lean = false;
    bool without_warping = false;
    bool without_manoeuvres = false;
    bool without_springs = false;
    bool without_constraints = false;

    bool operator==(const Variant&) const = default;
};

[[nodiscard]] Variant variant_for(const Input& input);

/// `character` itself if nothing changes. A clip that it lacks is not previewed.
/// Manual weights and a held time become parameters, named as in `Input::values`.
[[nodiscard]] Character make_variant(const Character& character, const Variant& variant);

}  // namespace sinew
