#pragma once

#include <functional>
#include <span>

#include "import/formats/curve.h"
#include "import/source_rig.h"

namespace sinew {

/// Turns whatever is worked out from curves into a clip's tracks, with keys close enough to join by straight lines.
/// Curves that have a key on most frames were baked by their exporter, and are sampled on those frames alone.
class CurveSampler {
public:
    using Curves = std::span<const KeyCurve* const>;

    /// Tracks cover the seconds from `first` to `last`. The clip's start and frame rate must be set.
    CurveSampler(SourceClip& clip, double first, double last) : clip_(clip), first_(first), last_(last) {}

    /// `value_at` depends on time only through `curves`.
    [[nodiscard]] TransformTracks transforms(Curves curves, const std::function<Transform(double)>& value_at);
    [[nodiscard]] Track<float> numbers(Curves curves, const std::function<float(double)>& value_at);

    /// Notes the keys of a track that needs no sampling.
    void add_keys(std::span<const double> times);

private:
    template <class Value>
    struct Samples {
        std::vector<double> times;
        std::vector<Value> values;
    };

    template <class Value>
    Samples<Value> sample(Curves curves, const std::function<Value(double)>& value_at);

    SourceClip& clip_;
    double first_;
    double last_;
};

}  // namespace sinew
