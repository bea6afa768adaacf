#pragma once

#include <array>
#include <vector>

#include "compress/skin_gauge.h"
#include "compress/tracks.h"
#include "pose/packed_tracks.h"

namespace sinew {

/// Shares one error bound among a clip's tracks.
///
/// A track costs bits as the logarithm of its step, and its error adds to its ancestors' as a root of squares. So
/// the cheapest steps are `1 / sqrt(sum of price * lever²)` over the skin that the track moves, where each joint's
/// skin has a price. The prices are found by measuring: they rise where the error is over and fall where it is under.
class StepBudget {
public:
    StepBudget(const ScalarTracks& tracks, const SkinGauge& gauge, const Skeleton& skeleton, int gauge_frames,
               float precision);

    [[nodiscard]] std::vector<double> steps() const;

    /// Moves the prices by what those steps were measured to do.
    void learn(const SkinGauge::Reading& reading, double pace);

private:
    /// How far one joint's skin moves for a unit of each of an ancestor's tracks, squared.
    struct Lever {
        int ancestor;
        std::array<float, tracks_per_joint> squared;
    };

    void find_levers(const ScalarTracks& tracks, const SkinGauge& gauge, const Skeleton& skeleton, int gauge_frames);

    double precision_;
    std::vector<std::vector<Lever>> levers_;  ///< By joint.
    std::vector<double> prices_;
    std::vector<double> channel_steps_;
};

}  // namespace sinew
