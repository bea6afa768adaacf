#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sinew/transform.h"

namespace sinew {

struct Actor;

struct ClipWeight {
    std::string clip;
    float weight = 0.0f;

    bool operator==(const ClipWeight&) const = default;
};

/// A layer above the base one.
struct LayerLog {
    std::string name;
    std::string state;                ///< Empty if it is no state machine.
    std::vector<ClipWeight> weights;  ///< Within the layer.
};

struct FootLog {
    float contact = 0.0f;  ///< 1 while planted.
    glm::vec3 heel{0.0f};  ///< In world space.
    glm::vec3 tip{0.0f};
    glm::vec3 ball{0.0f};  ///< The first toe joint, or else the ankle.
    bool is_down = false;
    bool has_landed = false;  ///< On this frame.
};

/// What one actor did on one frame.
struct FrameLog {
    double time = 0.0;
    std::string state;
    std::vector<ClipWeight> weights;  ///< The base layer's.
    std::vector<LayerLog> layers;
    std::vector<std::string> events;
    std::vector<FootLog> feet;  ///< By leg.
    Placement placement;
    std::vector<glm::vec3> joints;  ///< In world space.

    float speed = 0.0f;          ///< Along the ground, in metres a second.
    std::optional<float> slide;  ///< The ground speed of the planted foot that moves most; none in the air.
    float jolt = 0.0f;           ///< The largest acceleration of any joint, in metres a second squared.
    int jolt_joint = -1;

    std::shared_ptr<const Actor> pose;  ///< Kept on some frames, for onion skins.
};

[[nodiscard]] std::vector<ClipWeight> base_weights(const Actor& actor);
[[nodiscard]] std::vector<FootLog> feet_of(const Actor& actor);

/// How far a foot has slid between two frames: the least that any part of it moved, so that rolling does not count.
[[nodiscard]] float slid(const FootLog& before, const FootLog& after) noexcept;

/// `last` and `before_last` are the latest frames at earlier times, or null.
[[nodiscard]] FrameLog log_frame(const Actor& actor, double time, const FrameLog* last, const FrameLog* before_last);

}  // namespace sinew
