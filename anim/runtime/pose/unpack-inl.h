// Decoding a compressed clip. Highway includes this once for each instruction set, so the guard toggles.
#if defined(SINEW_POSE_UNPACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_UNPACK_INL_H
#undef SINEW_POSE_UNPACK_INL_H
#else
#define SINEW_POSE_UNPACK_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "pose/packed_tracks.h"
#include "pose/vectors-inl.h"
#include "sinew/clip.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

using Words = hn::RebindToUnsigned<Floats>;

HWY_INLINE hn::Vec<Ints> widen(const std::int16_t* values) {
    return hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::int16_t, Floats>(), values));
}

HWY_INLINE hn::Vec<Words> widen(const std::uint8_t* values) {
    return hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<std::uint8_t, Floats>(), values));
}

/// Where one frame's data is, and how far it has been read.
struct FrameCursor {
    FrameCursor(const PackedTracks& tracks, int frame) {
        const auto segment = static_cast<std::uint32_t>(frame) / static_cast<std::uint32_t>(tracks.frames_per_segment);
        const std::uint32_t within = frame - segment * tracks.frames_per_segment;
        row = tracks.segment_rows.data() + static_cast<std::size_t>(segment) * tracks.moving_rows;
        curves = tracks.curves.data() + tracks.segments[segment].first_curve;
        bytes = tracks.residuals.data() + tracks.segments[segment].first_byte +
                within * tracks.segments[segment].bytes_per_frame;
        terms = tracks.terms[within][1] * 65536 + static_cast<std::uint16_t>(tracks.terms[within][0]);
    }

    const SegmentRow* row;
    const SlopeAndCurve* curves;
    const std::uint8_t* bytes;
    std::int32_t terms;
    std::uint32_t bit = 0;
};

#if HWY_TARGET != HWY_SCALAR
/// A row's slopes and curves, each pair in its lane. Moves `next` on to the next row's.
HWY_INLINE hn::Vec<Shorts> next_curves(const SlopeAndCurve*& next, unsigned curved_lanes, [[maybe_unused]] int lane) {
    const hn::FixedTag<std::uint8_t, 16> window;
    const auto dealt = [&](const SlopeAndCurve* first, unsigned set) HWY_ATTR {
        const auto* deal = reinterpret_cast<const std::uint8_t*>(unpack_constants.deals[set].data());
        return hn::TableLookupBytesOr0(hn::LoadU(window, reinterpret_cast<const std::uint8_t*>(first)),
                                       hn::Load(window, deal));
    };
    const auto low = dealt(next, curved_lanes & 15);
    const auto high = dealt(next + hwy::PopCount(curved_lanes & 15), curved_lanes >> 4);
    next += hwy::PopCount(curved_lanes);
#if HWY_MAX_BYTES >= 32
    return hn::BitCast(Shorts(), hn::Combine(hn::Twice<decltype(window)>(), high, low));
#else
    return hn::BitCast(Shorts(), lane == 0 ? low : high);
#endif
}
#endif

/// Some lanes of a segment's row, set up to decode any of its frames. Moves the cursor on to the next row.
class RowDecoder {
public:
#if HWY_TARGET == HWY_SCALAR
    RowDecoder(FrameCursor& cursor, int lane) : row_(*cursor.row++), lane_(lane) {
        for (int each = 0; each < lanes; ++each) {
            if (each == lane) bit_ = cursor.bit;
            cursor.bit += row_.bits[each];
            if ((row_.curved_lanes >> each & 1) == 0) continue;
            if (each == lane) shape_ = *cursor.curves;
            ++cursor.curves;
        }
    }

    [[nodiscard]] V decode(const FrameCursor& frame) const {
        std::uint32_t word = 0;
        for (int byte = 0; byte < 4; ++byte) word |= std::uint32_t{frame.bytes[bit_ / 8 + byte]} << (8 * byte);
        const int bits = row_.bits[lane_];
        const std::array terms{int{static_cast<std::int16_t>(frame.terms)}, frame.terms >> 16};
        return all(static_cast<float>(predict(row_.level[lane_], shape_.slope, shape_.curve, bits, terms) +
                                      ((word >> (bit_ % 8)) & ((1u << bits) - 1))));
    }

private:
    const SegmentRow& row_;
    int lane_;
    std::uint32_t bit_ = 0;
    SlopeAndCurve shape_{};
#else
    HWY_INLINE RowDecoder(FrameCursor& cursor, int lane) {
        const SegmentRow& row = *cursor.row++;
        // Four lanes share a 16-byte window. One multiplication sums their widths into their starting bits.
        std::uint64_t starts = 0;
        for (int half = 0; half < 2; ++half) {
            std::uint32_t widths = 0;
            std::memcpy(&widths, &row.bits[4 * half], sizeof widths);
            const std::uint32_t ends = (widths + cursor.bit % 8) * 0x01010101u;
            starts |= std::uint64_t{ends - widths} << (32 * half);
            window_[half] = cursor.bit / 8;
            cursor.bit = cursor.bit / 8 * 8 + (ends >> 24);
        }
        if (width == 4) window_[0] = window_[lane / 4];

        const auto start = widen(reinterpret_cast<const std::uint8_t*>(&starts) + lane);
        const auto bits = widen(row.bits.data() + lane);
        const auto constant = [](const UnpackConstants::Lanes& values)
                                  HWY_ATTR { return hn::Load(Words(), values.data()); };
        const UnpackConstants& constants = unpack_constants;
        bytes_ = hn::TableLookupBytes(hn::ShiftRight<3>(start), constant(constants.low_bytes)) +
                 constant(constants.next_bytes);
        shift_ = hn::And(start, constant(constants.within_byte));
        above_ = hn::Set(Words(), ~0u) << bits;
        unit_ = hn::Max(bits, constant(constants.free_bits)) - constant(constants.free_bits);
        level_ = widen(row.level.data() + lane);
        shape_ = next_curves(cursor.curves, row.curved_lanes, lane);
    }

    [[nodiscard]] HWY_INLINE V decode(const FrameCursor& frame) const {
        const hn::FixedTag<std::uint8_t, 16> window;
#if HWY_MAX_BYTES >= 32
        const auto bytes = hn::Combine(hn::Twice<decltype(window)>(), hn::LoadU(window, frame.bytes + window_[1]),
                                       hn::LoadU(window, frame.bytes + window_[0]));
#else
        const auto bytes = hn::LoadU(window, frame.bytes + window_[0]);
#endif
        const auto residual = hn::AndNot(above_, hn::TableLookupBytes(hn::BitCast(Words(), bytes), bytes_) >> shift_);
        const auto units = level_ + hn::ShiftRight<parabola_shift>(weigh_pairs(shape_, frame.terms));
        return hn::ConvertTo(Floats(), hn::BitCast(Ints(), (hn::BitCast(Words(), units) << unit_) + residual));
    }

private:
    std::uint32_t window_[2];
    hn::Vec<Words> bytes_;
    hn::Vec<Words> shift_;
    hn::Vec<Words> above_;
    hn::Vec<Words> unit_;
    hn::Vec<Ints> level_;
    hn::Vec<Shorts> shape_;
#endif
};

/// Walks the rows of two neighbouring frames. Most pairs are in one segment, and then share each row's set-up.
template <bool in_one_segment>
class TrackReader {
public:
    struct Pair {
        V before, after;
    };

    TrackReader(const PackedTracks& tracks, const FrameCursor& before, const FrameCursor& after, float fraction)
        : row_(tracks.rows.data()),
          constant_(tracks.constants.data()),
          before_(before),
          after_(after),
          fraction_(fraction) {}

    /// How far from the one frame to the other the next row's lanes are.
    [[nodiscard]] HWY_INLINE V fraction(int lane) const {
        if (HWY_LIKELY(row_->stepped_lanes == 0)) return all(fraction_);
        alignas(8) const std::uint8_t stepped[8] = {static_cast<std::uint8_t>(row_->stepped_lanes >> lane)};
        return hn::IfThenZeroElse(hn::LoadMaskBits(Floats(), stepped), all(fraction_));
    }

    HWY_INLINE Pair next_pair(int lane) {
        const PackedTracks::Kind kind = row_++->kind;
        if (kind == PackedTracks::Kind::zero) return {all(0.0f), all(0.0f)};
        const V offset = load(constant_++, lane);
        if (kind == PackedTracks::Kind::constant) return {offset, offset};
        const V step = load(constant_++, lane);
        const RowDecoder first(before_, lane);
        const V after = in_one_segment ? first.decode(after_) : RowDecoder(after_, lane).decode(after_);
        return {hn::MulAdd(first.decode(before_), step, offset), hn::MulAdd(after, step, offset)};
    }

    HWY_INLINE V next(int lane) {
        if (row_->kind != PackedTracks::Kind::moving) {
            return row_++->kind == PackedTracks::Kind::zero ? all(0.0f) : load(constant_++, lane);
        }
        const V share = fraction(lane);
        const Pair pair = next_pair(lane);
        return mix(pair.before, pair.after, share);
    }

    HWY_INLINE void next_three(float plus, Row* out, int lane) {
        if (row_[0].kind == PackedTracks::Kind::zero && row_[1].kind == PackedTracks::Kind::zero &&
            row_[2].kind == PackedTracks::Kind::zero) {
            row_ += 3;
            return store(V3{all(plus), all(plus), all(plus)}, out, lane);
        }
        for (int row = 0; row < 3; ++row) store(next(lane) + all(plus), out + row, lane);
    }

private:
    const PackedTracks::TrackRow* row_;
    const Row* constant_;
    FrameCursor before_;
    FrameCursor after_;
    float fraction_;
};

HWY_INLINE V4 load_rotation(const std::int16_t* rows, int lane) {
    const auto part = [&](int row) HWY_ATTR { return hn::ConvertTo(Floats(), widen(rows + row * lanes + lane)); };
    return {part(0), part(1), part(2), part(3)};
}

/// A group's two projected rotations, and the share between them.
struct Projections {
    Row before[3];
    Row after[3];
    Row share;
};

HWY_INLINE V4 rotation_between(const Projections& projections, int lane) {
    // Undoing a projection gives (p, (1 - p²) / 2), of length (1 + p²) / 2. Multiplying each by the other's
    // length makes the two equally long with no division.
    V before_square;
    V after_square;
    const auto unproject = [lane](const Row* rows, V& square) HWY_ATTR {
        const V3 p = load3(rows, lane);
        square = hn::MulAdd(p.x, p.x, hn::MulAdd(p.y, p.y, p.z * p.z));
        return V4{p.x, p.y, p.z, hn::NegMulAdd(square, all(0.5f), all(0.5f))};
    };
    const V4 before = unproject(projections.before, before_square);
    const V4 after = unproject(projections.after, after_square);
    const V share = load(&projections.share, lane);
    const V before_weight = hn::MulAdd(after_square, all(1.0f) - share, all(1.0f) - share);
    const V after_weight = hn::CopySignToAbs(hn::MulAdd(before_square, share, share), dot(before, after));
    return add_scaled(scaled(before, before_weight), after, after_weight);
}

/// Several short passes over a run of groups, since one long chain of dependent instructions would stall.
template <class Reader>
HWY_INLINE void unpack_groups(Reader& reader, std::span<const PackedTracks::Basis> bases, Projections* projections,
                              Row* pose, int lane) {
    const auto each_group = [&](const auto& work) HWY_ATTR {
        for (std::size_t group = 0; group < bases.size(); ++group) work(group, pose + group * rows_per_group);
    };
    each_group([&](std::size_t group, Row* out) HWY_ATTR {
        store(reader.fraction(lane), &projections[group].share, lane);
        for (int part = 0; part < 3; ++part) {
            const auto pair = reader.next_pair(lane);
            store(pair.before, &projections[group].before[part], lane);
            store(pair.after, &projections[group].after[part], lane);
        }
        reader.next_three(0.0f, out + translation_row, lane);
        reader.next_three(1.0f, out + scale_row, lane);
    });
    each_group([&](std::size_t group, Row* out)
                   HWY_ATTR { store(rotation_between(projections[group], lane), out, lane); });
    each_group([&](std::size_t group, Row* out) HWY_ATTR {
        const V4 turned = product(load_rotation(bases[group].before.data(), lane), load4(out, lane));
        store(product(turned, load_rotation(bases[group].after.data(), lane)), out, lane);
    });
    each_group([&](std::size_t, Row* out) HWY_ATTR { store(normalised(load4(out, lane)), out, lane); });
}

template <class Reader>
HWY_INLINE void unpack_rows(const PackedTracks& tracks, const Reader& start, Row* pose) {
    constexpr std::size_t run = 16;
    Projections projections[run];
    const std::span bases = tracks.bases;
    for (int lane = 0; lane < lanes; lane += width) {
        Reader reader = start;
        for (std::size_t first = 0; first < bases.size(); first += run) {
            unpack_groups(reader, bases.subspan(first, std::min(run, bases.size() - first)), projections,
                          pose + first * rows_per_group, lane);
        }
        for (int row = tracks.shape.first_channel_row(); row < tracks.shape.rows(); ++row)
            store(reader.next(lane), pose + row, lane);
    }
}

HWY_FLATTEN inline void unpack(const PackedTracks& tracks, float time, Row* out_pose) {
    const FramePosition at = frame_position(time, tracks.duration, tracks.frame_count);
    const FrameCursor before(tracks, at.frame);
    const FrameCursor after(tracks, at.next);
    if (before.row == after.row) {
        unpack_rows(tracks, TrackReader<true>(tracks, before, after, at.fraction), out_pose);
    } else {
        unpack_rows(tracks, TrackReader<false>(tracks, before, after, at.fraction), out_pose);
    }
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
