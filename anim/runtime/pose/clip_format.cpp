#include "pose/clip_format.h"

#include <algorithm>
#include <bit>

#include "core/failure.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

using namespace clip_format;

void require_sound(bool holds, const char* cause) {
    if (!holds) raise_error(Error(std::string("its compressed samples ") + cause));
}

constexpr UnpackConstants::Lanes in_every_lane(std::uint32_t value) {
    return {value, value, value, value, value, value, value, value};
}

constexpr decltype(UnpackConstants::deals) make_deals() {
    decltype(UnpackConstants::deals) deals{};
    for (unsigned set = 0; set < deals.size(); ++set) {
        for (unsigned lane = 0, word = 0; lane < 4; ++lane)
            deals[set][lane] = (set >> lane & 1) != 0 ? 0x03020100 + 0x04040404 * word++ : 0x80808080;
    }
    return deals;
}

class BitReader {
public:
    explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    std::uint32_t bits(int count) {
        require_sound(position_ + count <= 8 * bytes_.size(), "are cut short");
        std::uint64_t window = 0;
        for (std::size_t byte = (position_ + count + 7) / 8; byte-- > position_ / 8;)
            window = window << 8 | bytes_[byte];
        const std::uint64_t value = (window >> (position_ % 8)) & ((std::uint64_t{1} << count) - 1);
        position_ += count;
        return static_cast<std::uint32_t>(value);
    }

    int field(int count) { return static_cast<int>(bits(count)); }

    int number() {
        const int length = field(length_bits);
        const std::uint32_t zigzag = length == 0 ? 0 : 1u << (length - 1) | bits(length - 1);
        return static_cast<int>(zigzag >> 1) ^ -static_cast<int>(zigzag & 1);
    }

    std::int16_t short_number() {
        const int value = number();
        require_sound(std::abs(value) <= INT16_MAX, "hold a value out of range");
        return static_cast<std::int16_t>(value);
    }

    [[nodiscard]] std::span<const std::uint8_t> rest() const { return bytes_.subspan((position_ + 7) / 8); }

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t position_ = 0;
};

void read_header(BitReader& reader, PackedTracks& tracks) {
    const int joints = reader.field(joint_count_bits);
    const int channels = reader.field(channel_count_bits);
    require_sound(joints == tracks.shape.joints && channels == tracks.shape.channels, "are for another skeleton");
    tracks.frame_count = reader.field(frame_count_bits);
    tracks.frames_per_segment = reader.field(segment_length_bits);
    tracks.duration = std::bit_cast<float>(reader.bits(32));
    require_sound(tracks.frame_count > 0 && tracks.frames_per_segment > 0, "have no frames");
    require_sound(tracks.duration >= 0.0f && tracks.duration <= limits::clip_seconds, "have an impossible duration");
    for (int frame = 0; frame < tracks.frames_per_segment; ++frame) {
        const std::array<int, 2> terms = parabola_terms(frame, tracks.frames_per_segment);
        tracks.terms.push_back({static_cast<std::int16_t>(terms[0]), static_cast<std::int16_t>(terms[1])});
    }
}

void read_rotation(BitReader& reader, bool is_stored, std::int16_t* lane) {
    int largest = 0;
    for (int part = 0; part < 4; ++part) {
        lane[part * lanes] = static_cast<std::int16_t>(is_stored ? reader.field(16) : part == 3 ? INT16_MAX : 0);
        largest = std::max(largest, std::abs(lane[part * lanes]));
    }
    require_sound(largest > 0, "hold a rotation of no length");
}

void read_bases(BitReader& reader, PackedTracks& tracks) {
    tracks.bases.resize(tracks.shape.groups());
    for (int joint = 0; joint < tracks.shape.groups() * lanes; ++joint) {
        const int stored = joint < tracks.shape.joints ? reader.field(2) : 0;
        read_rotation(reader, stored & 1, &tracks.bases[joint / lanes].before[joint % lanes]);
        read_rotation(reader, stored & 2, &tracks.bases[joint / lanes].after[joint % lanes]);
    }
}

/// Returns the lanes that move in each moving row, as bits.
std::vector<std::uint8_t> read_tracks(BitReader& reader, PackedTracks& tracks) {
    const int rows = track_rows(tracks.shape);
    std::vector<Row> offsets(rows);
    std::vector<Row> steps(rows);
    std::vector<std::uint8_t> moving(rows);
    tracks.rows.resize(rows);
    const auto read_track = [&](int place) {
        if (reader.field(1) == 0) return;
        const int row = place / lanes;
        const int lane = place % lanes;
        const int code = reader.field(step_code_bits);
        offsets[row].lane[lane] = offset_of(reader.number(), code);
        const bool moves = reader.field(1) != 0;
        tracks.rows[row].kind =
            std::max(tracks.rows[row].kind, moves ? PackedTracks::Kind::moving : PackedTracks::Kind::constant);
        if (!moves) return;
        steps[row].lane[lane] = step_of(code);
        moving[row] |= 1 << lane;
        // A rotation's three rows go by the first one's lanes.
        const bool is_rotation = place < channel_track(tracks.shape, 0) && row % tracks_per_joint < 3;
        tracks.rows[is_rotation ? row - row % tracks_per_joint : row].stepped_lanes |= reader.field(1) << lane;
    };
    for (int joint = 0; joint < tracks.shape.joints; ++joint) {
        for (int track = 0; track < tracks_per_joint; ++track) read_track(joint_track(joint, track));
    }
    for (int channel = 0; channel < tracks.shape.channels; ++channel) read_track(channel_track(tracks.shape, channel));

    for (int row = 0; row < rows; ++row) {
        if (tracks.rows[row].kind != PackedTracks::Kind::zero) tracks.constants.push_back(offsets[row]);
        if (tracks.rows[row].kind == PackedTracks::Kind::moving) tracks.constants.push_back(steps[row]);
    }
    std::erase(moving, 0);
    tracks.moving_rows = static_cast<int>(moving.size());
    return moving;
}

/// Returns the bytes of residuals that they take.
std::size_t read_segments(BitReader& reader, std::span<const std::uint8_t> moving, PackedTracks& tracks) {
    // With nothing moving, segments take no bytes, so the data would not bound their number.
    if (moving.empty()) tracks.frame_count = 1;
    std::size_t total = 0;
    for (int first = 0; first < tracks.frame_count; first += tracks.frames_per_segment) {
        const auto first_curve = static_cast<std::uint32_t>(tracks.curves.size());
        std::uint32_t frame_bits = 0;
        for (const std::uint8_t moving_lanes : moving) {
            SegmentRow& row = tracks.segment_rows.emplace_back();
            for (int lane = 0; lane < lanes; ++lane) {
                if ((moving_lanes >> lane & 1) == 0) continue;
                frame_bits += row.bits[lane] = static_cast<std::uint8_t>(reader.field(length_bits));
                require_sound(row.bits[lane] <= max_residual_bits, "hold a value out of range");
                row.level[lane] = reader.short_number();
                const SlopeAndCurve shape{reader.short_number(), reader.short_number()};
                if (shape.slope == 0 && shape.curve == 0) continue;
                row.curved_lanes |= 1 << lane;
                tracks.curves.push_back(shape);
            }
        }
        tracks.segments.push_back({static_cast<std::uint32_t>(total), (frame_bits + 7) / 8, first_curve});
        total += std::size_t{tracks.segments.back().bytes_per_frame} *
                 std::min(tracks.frames_per_segment, tracks.frame_count - first);
        require_sound(total + std::span(tracks.segment_rows).size_bytes() + std::span(tracks.curves).size_bytes() <=
                          2 * limits::decoded_clip_bytes,
                      "are too large");
    }
    tracks.curves.resize(tracks.curves.size() + PackedTracks::padding / sizeof(SlopeAndCurve));
    return total;
}

}  // namespace

const UnpackConstants unpack_constants{{0, 0x04040404, 0x08080808, 0x0c0c0c0c, 0, 0x04040404, 0x08080808, 0x0c0c0c0c},
                                       in_every_lane(0x03020100),
                                       in_every_lane(7),
                                       in_every_lane(parabola_bits),
                                       make_deals()};

PackedTracks read_packed_tracks(std::span<const std::uint8_t> bytes, PoseShape shape) {
    BitReader reader(bytes);
    PackedTracks tracks{.shape = shape};
    read_header(reader, tracks);
    read_bases(reader, tracks);
    const std::vector<std::uint8_t> moving = read_tracks(reader, tracks);
    const std::size_t residual_bytes = read_segments(reader, moving, tracks);
    require_sound(reader.rest().size() == residual_bytes, "are not as long as they say");
    tracks.residuals.resize(residual_bytes + PackedTracks::padding);
    std::copy(reader.rest().begin(), reader.rest().end(), tracks.residuals.begin());
    return tracks;
}

}  // namespace sinew
