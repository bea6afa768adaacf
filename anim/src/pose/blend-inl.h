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
namespace sinew::HWY_NAMESPACE {

/// Reads a pose.
class PoseReader {
public:
    explicit PoseReader(const BlendSource& source) : pose_(source.pose), weight_(source.weight) {}

    [[nodiscard]] HWY_INLINE V weight() const { return all(weight_); }
    [[nodiscard]] HWY_INLINE V rotation_weight(const V4&) const { return weight(); }
    [[nodiscard]] HWY_INLINE V4 rotation(int group, int lane) const {
        return load4(pose_ + group * rows_per_group + rotation_row, lane);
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

/// Reads a clip's keys between two frames.
class KeyReader {
public:
    explicit KeyReader(const BlendSource& source)
        : tracks_(source.tracks),
          rows_(reinterpret_cast<const std::byte*>(tracks_->rows.data())),
          groups_(tracks_->groups.data()),
          frame_(source.frame),
          fraction_(source.fraction),
          weight_(source.weight) {
        const auto later = static_cast<std::int32_t>(fraction_ * rotation_key_scale);
        key_weights_ = later << 16 | (static_cast<std::int32_t>(rotation_key_scale) - later);
    }

    [[nodiscard]] HWY_INLINE V weight() const { return all(weight_); }

    /// The weight over the rotation's length. That length is near `unit`, so one Newton step gives it.
    [[nodiscard]] HWY_INLINE V rotation_weight(const V4& rotation) const {
        constexpr float unit = rotation_key_scale * rotation_key_scale;
        const V near_one = hn::NegMulAdd(dot(rotation, rotation), all(0.5f / unit / unit), all(1.5f));
        return near_one * all(weight_ * (1.0f / unit));
    }

    /// Not of unit length.
    [[nodiscard]] HWY_INLINE V4 rotation(int group, int lane) const {
        const Stream stream = groups_[group].rotation;
        const auto* before = reinterpret_cast<const std::int16_t*>(at(stream));
        const auto* after = reinterpret_cast<const std::int16_t*>(at(stream) + stream.stride);
        V4 result;
        mix_two_parts(before, after, RotationKeys::index(0, lane), result.x, result.y);
        mix_two_parts(before, after, RotationKeys::index(2, lane), result.z, result.w);
        return result;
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

    HWY_INLINE void mix_two_parts(const std::int16_t* before, const std::int16_t* after, int index, V& first,
                                  V& second) const {
#if HWY_TARGET == HWY_SCALAR
        const auto part = [&](int at) {
            return all(static_cast<float>(before[at] * (key_weights_ & 0xffff) + after[at] * (key_weights_ >> 16)));
        };
        first = part(index);
        second = part(index + 4);
#else
        const Shorts shorts;
        const auto a = hn::Load(shorts, before + index);
        const auto b = hn::Load(shorts, after + index);
        first = hn::ConvertTo(Floats(), weigh_pairs(hn::InterleaveLower(shorts, a, b), key_weights_));
        second = hn::ConvertTo(Floats(), weigh_pairs(hn::InterleaveUpper(shorts, a, b), key_weights_));
#endif
    }

    const UniformTracks* tracks_;
    const std::byte* rows_;
    const GroupStreams* groups_;
    std::uint32_t frame_;
    float fraction_;
    float weight_;
    std::int32_t key_weights_;  ///< The two frames' shares, as a pair of 16-bit numbers.
};

/// Any mix of poses and keys. A set of sources calls `first` with its first reader and `next` with each other.
struct AnySources {
    std::span<const BlendSource> sources;

    template <class First, class Next>
    HWY_INLINE void read(const First& first, const Next& next) const {
        sources[0].pose ? first(PoseReader(sources[0])) : first(KeyReader(sources[0]));
        for (const BlendSource& source : sources.subspan(1)) {
            source.pose ? next(PoseReader(source)) : next(KeyReader(source));
        }
    }
};

/// The usual cases, whose readers are set up once and not for every group.
template <class Reader>
struct OneSource {
    Reader reader;

    template <class First, class Next>
    HWY_INLINE void read(const First& first, const Next&) const {
        first(reader);
    }
};

template <class Reader>
struct TwoSources {
    Reader a;
    Reader b;

    template <class First, class Next>
    HWY_INLINE void read(const First& first, const Next& next) const {
        first(a);
        next(b);
    }
};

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

/// Out of line, since few groups have a scale. A running mean gives the weighted geometric mean.
inline HWY_NOINLINE void average_scale(std::span<const BlendSource> sources, int group, int lane, V3& mean) {
    V total = all(0.0f);
    for (const BlendSource& source : sources) {
        const V3 scale = source.pose ? PoseReader(source).scale(group, lane) : KeyReader(source).scale(group, lane);
        total += all(source.weight);
        mean = &source == sources.data() ? scale : mix_scale(mean, scale, all(source.weight) / total);
    }
}

HWY_INLINE bool has_scale(const BlendSource& source, int group, int lane) {
    if (!source.pose) return group < source.tracks->scaled_groups;
    const V3 scale = PoseReader(source).scale(group, lane);
    const V one = all(1.0f);
    return !hn::AllTrue(Floats(), hn::And(hn::Eq(scale.x, one), hn::And(hn::Eq(scale.y, one), hn::Eq(scale.z, one))));
}

#define SINEW_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

/// Hands each group's average to `sink`; its rotations are not normalised.
template <class Sources, class Sink>
HWY_INLINE void average(const Sources& readers, std::span<const BlendSource> sources, PoseShape shape, const Sink& sink,
                        Row* out_channels) {
    const int groups = shape.groups();
    int maybe_scaled = 0;
    for (const BlendSource& source : sources) {
        maybe_scaled = std::max(maybe_scaled, source.pose ? groups : source.tracks->scaled_groups);
    }
    for (int group = 0; group < groups; ++group) {
        for (int lane = 0; lane < lanes; lane += width) {
            V4 rotation;
            V3 translation;
            readers.read(
                [&](const auto& reader) SINEW_INLINE_LAMBDA {
                    rotation = reader.rotation(group, lane);
                    if (sources.size() > 1) rotation = scaled(rotation, reader.rotation_weight(rotation));
                    translation = scaled(reader.translation(group, lane), reader.weight());
                },
                [&](const auto& reader) SINEW_INLINE_LAMBDA {
                    const V4 next = reader.rotation(group, lane);
                    rotation = add_rotation(rotation, next, reader.rotation_weight(next));
                    translation = add_scaled(translation, reader.translation(group, lane), reader.weight());
                });
            bool is_scaled = false;
            if (group < maybe_scaled) {
                for (const BlendSource& source : sources) is_scaled = is_scaled || has_scale(source, group, lane);
            }
            if (HWY_UNLIKELY(is_scaled)) {
                V3 scale;
                average_scale(sources, group, lane, scale);
                sink(group, lane, rotation, translation, &scale);
            } else {
                sink(group, lane, rotation, translation, nullptr);
            }
        }
    }
    for (int row = 0; row < shape.rows() - shape.first_channel_row(); ++row) {
        for (int lane = 0; lane < lanes; lane += width) {
            V sum = all(0.0f);
            const auto add = [&](const auto& reader) SINEW_INLINE_LAMBDA {
                sum = hn::MulAdd(reader.channel(shape, row, lane), reader.weight(), sum);
            };
            readers.read(add, add);
            store(sum, out_channels + row, lane);
        }
    }
}

#undef SINEW_INLINE_LAMBDA

template <class Sink>
HWY_INLINE void average(std::span<const BlendSource> sources, PoseShape shape, const Sink& sink, Row* out_channels) {
    const BlendSource& a = sources.front();
    const BlendSource& b = sources.back();
    if (sources.size() == 1 && a.tracks) {
        average(OneSource<KeyReader>{KeyReader(a)}, sources.first(1), shape, sink, out_channels);
    } else if (sources.size() == 2 && a.tracks && b.tracks) {
        average(TwoSources<KeyReader>{KeyReader(a), KeyReader(b)}, sources.first(2), shape, sink, out_channels);
    } else {
        average(AnySources{sources}, sources, shape, sink, out_channels);
    }
}

struct PoseSink {
    Row* pose;

    HWY_INLINE void operator()(int group, int lane, const V4& rotation, const V3& translation, const V3* scale) const {
        Row* rows = pose + group * rows_per_group;
        store(normalised(rotation), rows + rotation_row, lane);
        store(translation, rows + translation_row, lane);
        store(scale ? *scale : V3{all(1.0f), all(1.0f), all(1.0f)}, rows + scale_row, lane);
    }
};

inline void blend(std::span<const BlendSource> sources, PoseShape shape, Row* out_pose) noexcept {
    average(sources, shape, PoseSink{out_pose}, out_pose + shape.first_channel_row());
}

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
