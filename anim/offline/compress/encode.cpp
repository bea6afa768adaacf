#include "compress/encode.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "pose/clip_format.h"

namespace sinew {
namespace {

using namespace clip_format;
using Terms = std::span<const std::array<int, 2>>;

class BitWriter {
public:
    void bits(std::uint32_t value, int count) {
        pending_ |= (value & ((std::uint64_t{1} << count) - 1)) << pending_count_;
        for (pending_count_ += count; pending_count_ >= 8; pending_count_ -= 8, pending_ >>= 8) {
            bytes.push_back(static_cast<std::uint8_t>(pending_));
        }
    }

    void number(int value) {
        const int length = std::bit_width(zigzag(value));
        bits(length, length_bits);
        bits(zigzag(value), std::max(length - 1, 0));
    }

    void pad() { bits(0, (8 - pending_count_) % 8); }

    static std::uint32_t zigzag(int value) { return static_cast<std::uint32_t>(value) << 1 ^ (value < 0 ? ~0u : 0u); }

    std::vector<std::uint8_t> bytes;

private:
    std::uint64_t pending_ = 0;
    int pending_count_ = 0;
};

struct Quantised {
    int place = 0;
    int step_code = 0;
    int offset = 0;
    std::vector<int> counts;  ///< Empty for a constant.
};

Quantised quantise(const ScalarTracks::Track& track, double wanted_step, int place) {
    // A float resolves no finer than this, and so no count overflows a residual.
    const double finest = std::max(std::abs(track.low), std::abs(track.high)) / (1 << (max_residual_bits - 3));
    int exponent = 0;
    const double mantissa = std::frexp(std::max(wanted_step, finest), &exponent);
    Quantised result{
        place, std::clamp(8 * (exponent + 39) + static_cast<int>(16 * mantissa) - 8, 0, (1 << step_code_bits) - 1)};
    const double step = step_of(result.step_code);
    const double middle = std::clamp(0.5 * (track.low + track.high) / step, -1e7, 1e7);
    if (track.high - track.low <= 0.875 * step) {
        result.offset = static_cast<int>(std::lround(middle * offsets_per_step));
        return result;
    }
    // On the grid of steps, so that 0 is exact, and 1 too if the step is a power of two.
    const auto centre = static_cast<int>(std::lround(middle));
    result.offset = centre * offsets_per_step;
    result.counts.reserve(track.values.size());
    for (const double value : track.values) {
        result.counts.push_back(static_cast<int>(std::lrint(std::clamp(value / step - centre, -4e6, 4e6))));
    }
    return result;
}

struct Parabola {
    int bits = 0;
    int level = 0;
    int slope = 0;
    int curve = 0;

    [[nodiscard]] std::int64_t at(std::array<int, 2> terms) const { return predict(level, slope, curve, bits, terms); }

    [[nodiscard]] std::size_t cost(std::size_t frames) const {
        std::size_t total = frames * bits;
        for (const int value : {level, slope, curve}) total += std::bit_width(BitWriter::zigzag(value) >> 1);
        return total;
    }
};

/// The fewest residual bits with which a parabola of this shape, in counts, holds every frame.
std::optional<Parabola> fit_level(std::span<const int> counts, Terms terms, double slope, double curve) {
    const auto range_of = [&](auto&& prediction) {
        std::int64_t low = INT64_MAX;
        std::int64_t high = INT64_MIN;
        for (std::size_t frame = 0; frame < counts.size(); ++frame) {
            const std::int64_t residual = counts[frame] - prediction(terms[frame]);
            low = std::min(low, residual);
            high = std::max(high, residual);
        }
        return std::pair(low, high);
    };
    const auto ideal = range_of(
        [=](std::array<int, 2> at) { return std::llrint((slope * at[0] + curve * at[1]) / (1 << parabola_shift)); });
    for (int bits = std::bit_width(static_cast<std::uint64_t>(ideal.second - ideal.first)); bits <= max_residual_bits;
         ++bits) {
        const double unit = 1 << unit_shift(bits);
        if (std::max(std::abs(slope), std::abs(curve)) > INT16_MAX * unit) continue;
        Parabola fit{bits, 0, static_cast<int>(std::lrint(slope / unit)), static_cast<int>(std::lrint(curve / unit))};
        const auto [low, high] = range_of([&fit](std::array<int, 2> at) { return fit.at(at); });
        const std::int64_t level = low >> unit_shift(bits);
        if (std::abs(level) > INT16_MAX || high - level * static_cast<std::int64_t>(unit) >= std::int64_t{1} << bits)
            continue;
        fit.level = static_cast<int>(level);
        return fit;
    }
    return std::nullopt;
}

/// A least-squares parabola, or a flat line where that is cheaper.
Parabola fit(std::span<const int> counts, Terms terms) {
    const Parabola flat = *fit_level(counts, terms, 0.0, 0.0);
    if (flat.bits == 0 || counts.size() < 4) return flat;
    glm::dvec3 mean(0.0);
    const auto point = [&](std::size_t frame) { return glm::dvec3(terms[frame][0], terms[frame][1], counts[frame]); };
    for (std::size_t frame = 0; frame < counts.size(); ++frame)
        mean += point(frame) / static_cast<double>(counts.size());
    glm::dvec3 by_slope(0.0);
    glm::dvec3 by_curve(0.0);
    for (std::size_t frame = 0; frame < counts.size(); ++frame) {
        const glm::dvec3 centred = point(frame) - mean;
        by_slope += centred * centred.x;
        by_curve += centred * centred.y;
    }
    const double factor = (1 << parabola_shift) / (by_slope.x * by_curve.y - by_slope.y * by_slope.y);
    const double slope = (by_slope.z * by_curve.y - by_curve.z * by_slope.y) * factor;
    const double curve = (by_curve.z * by_slope.x - by_slope.z * by_slope.y) * factor;
    if (!(std::abs(slope) + std::abs(curve) < 1e9)) return flat;
    const std::optional<Parabola> curved = fit_level(counts, terms, slope, curve);
    return curved && curved->cost(counts.size()) < flat.cost(counts.size()) ? *curved : flat;
}

void write_bases(const ScalarTracks& tracks, BitWriter& out) {
    for (const ScalarTracks::Basis& basis : tracks.bases) {
        const std::array both{basis.before, basis.after};
        for (const auto& rotation : both) out.bits(rotation != ScalarTracks::identity, 1);
        for (const auto& rotation : both) {
            if (rotation == ScalarTracks::identity) continue;
            for (const std::int16_t part : rotation) out.bits(part, 16);
        }
    }
}

/// Returns the tracks that move, in row order.
std::vector<Quantised> write_tracks(const ScalarTracks& tracks, std::span<const double> steps, BitWriter& out) {
    std::vector<Quantised> moving;
    const int joint_tracks = tracks.shape.joints * tracks_per_joint;
    for (int index = 0; index < static_cast<int>(tracks.tracks.size()); ++index) {
        const int place = index < joint_tracks ? joint_track(index / tracks_per_joint, index % tracks_per_joint)
                                               : channel_track(tracks.shape, index - joint_tracks);
        Quantised track = quantise(tracks.tracks[index], steps[index], place);
        const bool moves = !track.counts.empty();
        out.bits(moves || track.offset != 0, 1);
        if (!moves && track.offset == 0) continue;
        out.bits(track.step_code, step_code_bits);
        out.number(track.offset);
        out.bits(moves, 1);
        if (!moves) continue;
        out.bits(tracks.tracks[index].is_stepped, 1);
        moving.push_back(std::move(track));
    }
    std::sort(moving.begin(), moving.end(), [](const Quantised& a, const Quantised& b) { return a.place < b.place; });
    return moving;
}

}  // namespace

std::vector<std::uint8_t> encode_tracks(const ScalarTracks& tracks, std::span<const double> steps,
                                        int frames_per_segment) {
    BitWriter out;
    out.bits(tracks.shape.joints, joint_count_bits);
    out.bits(tracks.shape.channels, channel_count_bits);
    out.bits(tracks.frame_count, frame_count_bits);
    out.bits(frames_per_segment, segment_length_bits);
    out.bits(std::bit_cast<std::uint32_t>(tracks.duration), 32);
    write_bases(tracks, out);
    const std::vector<Quantised> moving = write_tracks(tracks, steps, out);

    std::vector<std::array<int, 2>> terms(frames_per_segment);
    for (int frame = 0; frame < frames_per_segment; ++frame) terms[frame] = parabola_terms(frame, frames_per_segment);
    BitWriter residuals;
    std::vector<Parabola> fits(moving.size());
    for (int first = 0; first < tracks.frame_count; first += frames_per_segment) {
        const int frames = std::min(frames_per_segment, tracks.frame_count - first);
        for (std::size_t track = 0; track < moving.size(); ++track) {
            fits[track] = fit(std::span(moving[track].counts).subspan(first, frames), terms);
            out.bits(fits[track].bits, length_bits);
            for (const int value : {fits[track].level, fits[track].slope, fits[track].curve}) out.number(value);
        }
        for (int frame = 0; frame < frames; ++frame) {
            for (std::size_t track = 0; track < moving.size(); ++track) {
                residuals.bits(moving[track].counts[first + frame] - fits[track].at(terms[frame]), fits[track].bits);
            }
            residuals.pad();
        }
    }
    out.pad();
    out.bytes.insert(out.bytes.end(), residuals.bytes.begin(), residuals.bytes.end());
    return std::move(out.bytes);
}

}  // namespace sinew
