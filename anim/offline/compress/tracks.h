#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pose/pose.h"
#include "sinew/clip.h"

namespace sinew {

/// A clip split into the scalar tracks of pose/packed_tracks.h, not yet quantised.
struct ScalarTracks {
    struct Track {
        std::vector<double> values;
        double low = 0.0;
        double high = 0.0;
        bool is_stepped = false;
    };

    /// x, y, z, w.
    using ShortRotation = std::array<std::int16_t, 4>;
    static constexpr ShortRotation identity{0, 0, 0, INT16_MAX};

    struct Basis {
        ShortRotation before = identity;
        ShortRotation after = identity;
    };

    explicit ScalarTracks(const RawClip& clip);

    /// The axis, in its joint's own frame, about which rotation track `part` turns.
    [[nodiscard]] glm::vec3 axis(int joint, int part) const;

    PoseShape shape;
    int frame_count;
    float duration;
    std::vector<Basis> bases;
    std::vector<Track> tracks;  ///< Nine for each joint, then one for each channel.
};

}  // namespace sinew
