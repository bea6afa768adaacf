#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// The lower-case words of a name, without its namespace: "rig:LeftUpLeg_01" gives left, up, leg, 01.
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

/// Whether `word` is one of the space-separated `choices`.
[[nodiscard]] bool is_one_of(std::string_view word, std::string_view choices) noexcept;
[[nodiscard]] bool has_word(const std::vector<std::string>& words, std::string_view choices) noexcept;

/// `leg`, `arm` and `shoulder` are for names that rigs disagree about: "LeftLeg" is a shin to some and a thigh to
/// others.
enum class BodyPart {
    unknown,
    hips,
    neck,
    head,
    leg,
    thigh,
    shin,
    foot,
    toe,
    arm,
    shoulder,
    clavicle,
    upper_arm,
    forearm,
    hand,
    palm,
    thumb,
    finger,
    twist,
    accessory,
    tail,
    wing,
};

/// What a joint's name suggests. It is never trusted alone.
struct JointHint {
    BodyPart part = BodyPart::unknown;
    int side = 0;             ///< 1 for left, -1 for right.
    int end = 0;              ///< 1 for front, -1 for hind.
    bool is_control = false;  ///< An IK target, a camera or a rig's mechanism.
    bool is_end = false;      ///< Only marks where the last bone stops.

    [[nodiscard]] bool is_appendage() const noexcept { return part >= BodyPart::accessory; }
    [[nodiscard]] bool is_leg() const noexcept { return part >= BodyPart::leg && part <= BodyPart::toe; }
    [[nodiscard]] bool is_arm() const noexcept { return part >= BodyPart::arm && part <= BodyPart::finger; }
};

[[nodiscard]] JointHint joint_hint(std::string_view name);

}  // namespace sinew
