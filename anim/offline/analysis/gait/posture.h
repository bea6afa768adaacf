#pragma once

#include "analysis/gait/steps.h"

namespace sinew {

/// How a body carries itself over a clip, free of its size: the evidence for choosing roles.
struct Posture {
    float stature = 1.0f;       ///< The hips' mean height, against standing.
    float lean = 0.0f;          ///< The trunk's mean, in radians.
    float hands_down = 1.0f;    ///< 1 with both arms hanging, 0 with the higher hand level with its shoulder.
    float hands_out = 0.0f;     ///< 1 with both arms straight out to the sides.
    float hands_odd = 0.0f;     ///< How far the hands' mean places are from mirroring each other, in arm lengths.
    float gesture = 0.0f;       ///< How far a hand rises from its lowest to its highest, in arm lengths.
    float restlessness = 0.0f;  ///< How far the head and hands stray from their mean places, in leg lengths.
    float footwork = 0.0f;      ///< Likewise for the feet.
    float stance = 0.0f;        ///< How far one foot stands ahead of the other, in leg lengths.
    float leap = 0.0f;          ///< How far both feet rise between the start and the end, in leg lengths.
    float duty = 1.0f;          ///< The share of the time that a foot is down.
    float flight = 0.0f;        ///< The share of the time that none is.
    float pace = 0.0f;          ///< Speed over sqrt(gravity * leg length). People start to run at about 0.7.
    float gait_share = 0.0f;    ///< How much of the take is strides.
};

/// `floor` and `heading` say where the clip stands. `pace` and `gait_share` are left to the caller.
[[nodiscard]] Posture measure_posture(const AnalysedRig& rig, const Trajectory& trajectory, const Contacts& contacts,
                                      float floor, float heading);

}  // namespace sinew
