// Sampling and blending. Highway includes this once for each instruction set, so the guard toggles.
#if defined(SINEW_POSE_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_BLEND_INL_H
#undef SINEW_POSE_BLEND_INL_H
#else
#define SINEW_POSE_BLEND_INL_H
#endif

#include <algorithm>

#include <hwy/contrib/math/math-inl.h>

#include "pose/kernels.h"
#include "pose/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

struct WeighedRotation {
    V4 rotation;  ///< Of any length.
    V weight;     ///< The source's, over that length.
};

/// Reads a pose.
class PoseReader {
public:
    explicit PoseReader(const BlendSource& source) : pose_(source.pose), weight_(source.weight) {}

    [[nodiscard]] HWY_INLINE V weight() const { return all(weight_); }
    [[nodiscard]] HWY_INLINE WeighedRotation rotation(int group, int lane) const {
        return {load4(pose_ + group * rows_per_group + rotation_row, lane), weight()};
    }
    [[nodiscard]] HWY_INLINE V3 translation(int group, int lane) const {
        return load3(pose_ + group * rows_per_group + translation_row, lane);
    }
    [[nodiscard]] HWY_INLINE V3 scale(int group, int lane) const {
        return load3(pose_ + group * rows_per_group + scale_row, lane);
    }
    [[nodiscard]] HWY_INLINE V channel(PoseShape shape, int row, int lane) const {
        return load(pose_ + shape.first_channel_row() + row, lane);
    }

private:
    const Row* pose_;
    float weight_;
};

constexpr float rotation_unit = rotation_key_scale * rotation_key_scale;

/// Reads a clip's keys between two frames.
template <bool has_float_rotations>
class KeyReader {
public:
    explicit KeyReader(const BlendSource& source)
        : tracks_(source.tracks),
          rows_(reinterpret_cast<const std::byte*>(tracks_->rows.data())),
          groups_(tracks_->groups.data()),
          frame_(source.frame),
          fraction_(source.fraction),
          weight_(source.weight) {}

    [[nodiscard]] HWY_INLINE V weight() const { return all(weight_); }

    [[nodiscard]] HWY_INLINE WeighedRotation rotation(int group, int lane) const {
        constexpr float unit = rotation_unit;
        const V weight = all(weight_ * (1.0f / unit));
        const Stream stream = groups_[group].rotation;
        if (has_float_rotations && stream.stride == 0) return {load4(as_rows(rows_ + stream.offset), lane), weight};
        const V4 mixed = mix_rotations(at(stream), at(stream) + stream.stride, lane);
        // Its length is near `unit`, so one Newton step gives the reciprocal.
        return {mixed,
                hn::NegMulAdd(dot(mixed, mixed), all(weight_ * (0.5f / unit / unit / unit)), weight * all(1.5f))};
    }

    [[nodiscard]] HWY_INLINE V3 translation(int group, int lane) const {
        return vectors(groups_[group].translation, lane);
    }
    [[nodiscard]] HWY_INLINE V3 scale(int group, int lane) const { return vectors(groups_[group].scale, lane); }
    [[nodiscard]] HWY_INLINE V channel(PoseShape, int row, int lane) const {
        const std::byte* before = at(tracks_->channels);
        return mix(load(as_rows(before) + row, lane), load(as_rows(before + tracks_->channels.stride) + row, lane),
                   all(fraction_));
    }

private:
    [[nodiscard]] HWY_INLINE const std::byte* at(Stream stream) const {
        return rows_ + (stream.offset + frame_ * stream.stride);
    }
    [[nodiscard]] static HWY_INLINE const Row* as_rows(const std::byte* bytes) {
        return reinterpret_cast<const Row*>(bytes);
    }

    [[nodiscard]] HWY_INLINE V3 vectors(Stream stream, int lane) const {
        if (stream.stride == 0) return load3(as_rows(rows_ + stream.offset), lane);
        return mix(load3(as_rows(at(stream)), lane), load3(as_rows(at(stream) + stream.stride), lane), all(fraction_));
    }

    [[nodiscard]] HWY_INLINE V4 mix_rotations(const std::byte* before, const std::byte* after, int lane) const {
        if (has_float_rotations) return mix(load4(as_rows(before), lane), load4(as_rows(after), lane), all(fraction_));
        const auto* from = reinterpret_cast<const std::int16_t*>(before);
        const auto* to = reinterpret_cast<const std::int16_t*>(after);
        V4 result;
        mix_two_parts(from, to, RotationKeys::index(0, lane), result.x, result.y);
        mix_two_parts(from, to, RotationKeys::index(2, lane), result.z, result.w);
        return result;
    }

    HWY_INLINE void mix_two_parts(const std::int16_t* before, const std::int16_t* after, int index, V& first,
                                  V& second) const {
        const auto later = static_cast<std::int32_t>(fraction_ * rotation_key_scale);
        const std::int32_t earlier = static_cast<std::int32_t>(rotation_key_scale) - later;
#if HWY_TARGET == HWY_SCALAR
        const auto part = [&](int at) { return all(static_cast<float>(before[at] * earlier + after[at] * later)); };
        first = part(index);
        second = part(index + 4);
#else
        const Shorts shorts;
        const auto a = hn::Load(shorts, before + index);
        const auto b = hn::Load(shorts, after + index);
        first = hn::ConvertTo(Floats(), weigh_pairs(hn::InterleaveLower(shorts, a, b), later << 16 | earlier));
        second = hn::ConvertTo(Floats(), weigh_pairs(hn::InterleaveUpper(shorts, a, b), later << 16 | earlier));
#endif
    }

    const UniformTracks* tracks_;
    const std::byte* rows_;
    const GroupStreams* groups_;
    std::uint32_t frame_;
    float fraction_;
    float weight_;
};

/// Reads float keys from `moving_groups` on, as `KeyReader` would.
class StillReader {
public:
    explicit StillReader(const BlendSource& source)
        : rows_(reinterpret_cast<const std::byte*>(source.tracks->rows.data())),
          groups_(source.tracks->groups.data()),
          weight_(source.weight) {}

    [[nodiscard]] HWY_INLINE V weight() const { return all(weight_); }
    [[nodiscard]] HWY_INLINE WeighedRotation rotation(int group, int lane) const {
        return {load4(at(groups_[group].rotation), lane), all(weight_ * (1.0f / rotation_unit))};
    }
    [[nodiscard]] HWY_INLINE V3 translation(int group, int lane) const {
        return load3(at(groups_[group].translation), lane);
    }

private:
    [[nodiscard]] HWY_INLINE const Row* at(const Stream& stream) const {
        return reinterpret_cast<const Row*>(rows_ + stream.offset);
    }

    const std::byte* rows_;
    const GroupStreams* groups_;
    float weight_;
};

/// Calls `read` with the reader that suits a source.
template <class Read>
HWY_INLINE auto with_reader(const BlendSource& source, const Read& read) {
    if (source.pose) return read(PoseReader(source));
    return source.tracks->has_float_rotations ? read(KeyReader<true>(source)) : read(KeyReader<false>(source));
}

/// Geometric where the signs agree, and linear where they differ or one is zero.
inline HWY_NOINLINE V mix_unequal_scales(V from, V to, V amount) {
    const auto geometric = hn::Gt(from * to, all(1e-30f));
    const V ratio = hn::IfThenElse(geometric, to / from, all(1.0f));
    const V power = hn::Exp(Floats(), amount * hn::Log(Floats(), ratio));
    return hn::IfThenElse(geometric, from * power, mix(from, to, amount));
}

HWY_INLINE V mix_scale(V from, V to, V amount) {
    return hn::AllTrue(Floats(), hn::Eq(from, to)) ? from : mix_unequal_scales(from, to, amount);
}

HWY_INLINE V3 mix_scale(const V3& from, const V3& to, V amount) {
    return {mix_scale(from.x, to.x, amount), mix_scale(from.y, to.y, amount), mix_scale(from.z, to.z, amount)};
}

enum class Summing { alone, first, later };

/// Adds sources' rotations and translations to `pose`, or starts it.
template <Summing summing, class Reader, class... Others>
HWY_INLINE void accumulate_joints(int first_group, int end_group, Row* pose, const Reader reader,
                                  const Others... others) {
    Row* sum = pose + first_group * rows_per_group;
    for (int group = first_group; group < end_group; ++group, sum += rows_per_group) {
        for (int lane = 0; lane < lanes; lane += width) {
            WeighedRotation next = reader.rotation(group, lane);
            V4 rotation = summing == Summing::alone   ? next.rotation
                          : summing == Summing::first ? scaled(next.rotation, next.weight)
                                                      : add_rotation(load4(sum, lane), next.rotation, next.weight);
            ((next = others.rotation(group, lane), rotation = add_rotation(rotation, next.rotation, next.weight)), ...);
            store(rotation, sum + rotation_row, lane);

            V3 translation = reader.translation(group, lane);
            if (summing == Summing::first) translation = scaled(translation, reader.weight());
            if (summing == Summing::later)
                translation = add_scaled(load3(sum + translation_row, lane), translation, reader.weight());
            ((translation = add_scaled(translation, others.translation(group, lane), others.weight())), ...);
            store(translation, sum + translation_row, lane);
        }
    }
}

template <Summing summing, class Reader, class... Others>
HWY_INLINE void accumulate_channels(PoseShape shape, Row* pose, const Reader reader, const Others... others) {
    Row* sum = pose + shape.first_channel_row();
    for (int row = 0; row < shape.rows() - shape.first_channel_row(); ++row) {
        for (int lane = 0; lane < lanes; lane += width) {
            V total = summing == Summing::later ? load(sum + row, lane) : all(0.0f);
            total = hn::MulAdd(reader.channel(shape, row, lane), reader.weight(), total);
            ((total = hn::MulAdd(others.channel(shape, row, lane), others.weight(), total)), ...);
            store(total, sum + row, lane);
        }
    }
}

template <Summing summing>
HWY_FLATTEN HWY_NOINLINE void accumulate_one(const BlendSource& source, PoseShape shape, Row* sum) {
    with_reader(source, [&](const auto& reader) HWY_ATTR {
        accumulate_joints<summing>(0, shape.groups(), sum, reader);
        accumulate_channels<summing>(shape, sum, reader);
    });
}

/// A running mean, which gives the weighted geometric mean.
inline HWY_NOINLINE void average_scales(std::span<const BlendSource> sources, int groups, Row* out_pose) {
    for (int group = 0; group < groups; ++group) {
        for (int lane = 0; lane < lanes; lane += width) {
            V3 mean{all(1.0f), all(1.0f), all(1.0f)};
            float total = 0.0f;
            for (const BlendSource& source : sources) {
                const V3 scale =
                    with_reader(source, [&](const auto& reader) HWY_ATTR { return reader.scale(group, lane); });
                total += source.weight;
                mean = &source == sources.data() ? scale : mix_scale(mean, scale, all(source.weight / total));
            }
            store(mean, out_pose + group * rows_per_group + scale_row, lane);
        }
    }
}

/// One past the last group that has a scale.
HWY_INLINE int scaled_groups(const BlendSource& source, PoseShape shape) {
    if (!source.pose) return source.tracks->scaled_groups;
    const V one = all(1.0f);
    for (int group = shape.groups(); group-- > 0;) {
        for (int lane = 0; lane < lanes; lane += width) {
            const V3 scale = PoseReader(source).scale(group, lane);
            const auto is_unit = hn::And(hn::Eq(scale.x, one), hn::And(hn::Eq(scale.y, one), hn::Eq(scale.z, one)));
            if (!hn::AllTrue(Floats(), is_unit)) return group + 1;
        }
    }
    return 0;
}

HWY_INLINE bool has_float_keys(const BlendSource& source) {
    return !source.pose && source.tracks->has_float_rotations;
}

/// Leaves the average in `sum`, with rotations of any length. Returns how many groups' scales it wrote: the others
/// are 1.
HWY_FLATTEN inline HWY_NOINLINE int average(std::span<const BlendSource> sources, PoseShape shape, Row* sum) {
    // A source that is about to be overwritten goes first.
    const BlendSource* first = sources.data();
    int scaled = 0;
    for (const BlendSource& source : sources) {
        if (source.pose == sum) first = &source;
        scaled = std::max(scaled, scaled_groups(source, shape));
    }
    if (scaled > 0) average_scales(sources, scaled, sum);
    const BlendSource* rest = sources.data();
    if (sources.size() == 1) {
        accumulate_one<Summing::alone>(*first, shape, sum);
    } else if (first == rest && has_float_keys(sources[0]) && has_float_keys(sources[1])) {
        // The commonest blend, in one pass. With more at once, the sums would not fit in registers.
        const KeyReader<true> one(sources[0]);
        const KeyReader<true> other(sources[1]);
        const int moving = std::max(sources[0].tracks->moving_groups, sources[1].tracks->moving_groups);
        accumulate_channels<Summing::first>(shape, sum, one, other);
        accumulate_joints<Summing::first>(0, moving, sum, one, other);
        accumulate_joints<Summing::first>(moving, shape.groups(), sum, StillReader(sources[0]),
                                          StillReader(sources[1]));
        rest += 2;
    } else {
        accumulate_one<Summing::first>(*first, shape, sum);
    }
    for (; rest != std::to_address(sources.end()); ++rest) {
        if (rest != first) accumulate_one<Summing::later>(*rest, shape, sum);
    }
    return scaled;
}

HWY_INLINE void copy_channels(const Row* pose, PoseShape shape, Row* out_channels) {
    for (int row = shape.first_channel_row(); row < shape.rows(); ++row, ++out_channels) {
        for (int lane = 0; lane < lanes; lane += width) store(load(pose + row, lane), out_channels, lane);
    }
}

HWY_FLATTEN inline int blend_for_batch(std::span<const BlendSource> sources, PoseShape shape, Row* out_pose,
                                       Row* out_channels) noexcept {
    const int scaled = average(sources, shape, out_pose);
    copy_channels(out_pose, shape, out_channels);
    return scaled;
}

inline void blend(std::span<const BlendSource> sources, PoseShape shape, Row* out_pose) noexcept {
    const int scaled = average(sources, shape, out_pose);
    for (int group = 0; group < shape.groups(); ++group, out_pose += rows_per_group) {
        for (int lane = 0; lane < lanes; lane += width) {
            store(normalised(load4(out_pose + rotation_row, lane)), out_pose + rotation_row, lane);
            if (group >= scaled) store(V3{all(1.0f), all(1.0f), all(1.0f)}, out_pose + scale_row, lane);
        }
    }
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
