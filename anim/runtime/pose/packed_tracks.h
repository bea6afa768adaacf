#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "pose/pose.h"

// A compressed clip as it plays.
//
// Each joint has nine scalar tracks and each channel one. A track's value is `offset + step * n`. Within a segment
// of frames, the integer n is a parabola plus a residual of a few bits. Tracks sit in rows of eight, as in a pose:
// for each group, three rows of rotation, three of translation and three of scale less one; then the channels.
//
// A rotation is `before * r * after`, and its tracks are r's stereographic projection, xyz / (1 + w). The two
// constants centre the motion and line it up with its principal axes, so a hinge moves only one track.
namespace sinew {

constexpr int tracks_per_joint = 9;
constexpr int max_residual_bits = 24;

/// The parabola counts in units of a 32nd of the residual's range, which is as fine as it needs to be.
constexpr int parabola_bits = 5;
constexpr int parabola_shift = 14;

/// One row's predictions for one segment.
struct SegmentRow {
    std::array<std::uint8_t, lanes> bits;
    std::array<std::int16_t, lanes> level;
    std::uint8_t curved_lanes;  ///< Each has the next `SlopeAndCurve`. Most lanes are flat or still.
};

struct SlopeAndCurve {
    std::int16_t slope;
    std::int16_t curve;
};

/// What multiplies the slope and the curve at one frame: t and 2t² - 1 for t from -1 to 1, in fixed point.
[[nodiscard]] constexpr std::array<int, 2> parabola_terms(int frame, int frames) noexcept {
    constexpr int one = 1 << parabola_shift;
    const int t = frames > 1 ? (2 * frame - (frames - 1)) * one / (frames - 1) : 0;
    return {t, 2 * t * t / one - one};
}

[[nodiscard]] constexpr int unit_shift(int bits) noexcept {
    return bits > parabola_bits ? bits - parabola_bits : 0;
}

/// The prediction, to which the residual is added. All in integers, so every machine decodes alike.
[[nodiscard]] constexpr std::int64_t predict(int level, int slope, int curve, int bits,
                                             std::array<int, 2> terms) noexcept {
    return (level + ((std::int64_t{slope} * terms[0] + std::int64_t{curve} * terms[1]) >> parabola_shift)) *
           (std::int64_t{1} << unit_shift(bits));
}

struct PackedTracks {
    enum class Kind : std::uint8_t { zero, constant, moving };

    struct TrackRow {
        Kind kind = Kind::zero;
        std::uint8_t stepped_lanes = 0;
    };

    /// Rows of x, y, z and w, of any length.
    struct Basis {
        std::array<std::int16_t, 4 * lanes> before;
        std::array<std::int16_t, 4 * lanes> after;
    };

    struct Segment {
        std::uint32_t first_byte;
        std::uint32_t bytes_per_frame;
        std::uint32_t first_curve;
    };

    /// A vector load may read this many bytes past the last residual or curve.
    static constexpr int padding = 16;

    PoseShape shape;
    int frame_count = 1;
    int frames_per_segment = 1;
    int moving_rows = 0;
    float duration = 0.0f;
    HostVector<TrackRow> rows;
    HostVector<Row> constants;  ///< In row order: a constant row's offsets; a moving row's offsets, then its steps.
    HostVector<Basis> bases;
    HostVector<Segment> segments;
    HostVector<SegmentRow> segment_rows;  ///< For each segment, one for each moving row.
    HostVector<SlopeAndCurve> curves;
    HostVector<std::array<std::int16_t, 2>> terms;  ///< `parabola_terms` for each frame of a whole segment.
    HostVector<std::uint8_t> residuals;             ///< Frame after frame, lowest bit first.
};

/// Defined out of sight of the decoder, where g++ would build each one anew for every row.
struct alignas(32) UnpackConstants {
    using Lanes = std::array<std::uint32_t, lanes>;

    Lanes low_bytes;   ///< A shuffle that copies each lane's low byte over its other three.
    Lanes next_bytes;  ///< Turns those copies into four bytes in a row.
    Lanes within_byte;
    Lanes free_bits;
    /// For each set of four lanes, a shuffle that deals words out to those, and clears the others.
    std::array<std::array<std::uint32_t, 4>, 16> deals;
};

extern const UnpackConstants unpack_constants;

/// Where track `track` of a joint lives: its row, times eight, plus its lane.
[[nodiscard]] constexpr int joint_track(int joint, int track) noexcept {
    return (joint / lanes * tracks_per_joint + track) * lanes + joint % lanes;
}

[[nodiscard]] inline int channel_track(PoseShape shape, int channel) noexcept {
    return shape.groups() * tracks_per_joint * lanes + channel;
}

[[nodiscard]] inline int track_rows(PoseShape shape) noexcept {
    return shape.groups() * tracks_per_joint + (shape.channels + lanes - 1) / lanes;
}

}  // namespace sinew
