#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sinew/clip.h"
#include "sinew/model.h"

namespace sinew::bench {

constexpr float frame_seconds = 1.0f / 60.0f;

/// What every runtime plays: the same joints, keys and skin.
struct Workload {
    Skeleton skeleton;
    std::vector<SkinSlot> skin;
    std::vector<RawClip> clips;
};

/// What one character plays: a blend of clips at one phase, perhaps with a masked clip and an additive over it.
struct Part {
    std::vector<int> clips;
    std::vector<float> weights;
    float phase = 0.0f;
    int masked_clip = -1;
    int additive_clip = -1;  ///< Taken against its own first frame.
};

[[nodiscard]] inline float period_of(const Part& part, std::span<const float> durations) {
    float period = 0.0f;
    for (std::size_t index = 0; index < part.clips.size(); ++index)
        period += part.weights[index] * durations[part.clips[index]];
    return period;
}

/// A runtime that Sinew is timed beside.
class Runtime {
public:
    /// Characters that advance a frame, and fill their palettes. Threads may advance disjoint ranges.
    class Crowd {
    public:
        virtual ~Crowd() = default;
        virtual void advance(std::size_t first, std::size_t end) = 0;
        [[nodiscard]] virtual std::size_t bytes_each() const = 0;
    };

    virtual ~Runtime() = default;

    [[nodiscard]] virtual std::shared_ptr<Crowd> spawn(std::span<const Part> parts,
                                                       std::span<const float> mask) const = 0;

    /// Samples a clip at each share of its length, into local space.
    [[nodiscard]] virtual std::function<void()> sampler(int clip, std::vector<float> shares) const = 0;

    /// The joints' model-space positions, for comparing errors.
    [[nodiscard]] virtual std::vector<glm::vec3> positions(int clip, float share) const = 0;
};

/// A clip in another library's compressed form.
struct PeerClip {
    std::size_t bytes = 0;
    std::function<void(float time)> decode;
    std::function<void(float time, std::span<Transform> pose)> read;
};

struct NamedRuntime {
    std::string name;
    std::shared_ptr<const Runtime> runtime;
};

/// The plain baseline, and ozz-animation if it was built in.
[[nodiscard]] std::vector<NamedRuntime> peer_runtimes(const Workload& workload);

/// Empty unless ACL was built in.
[[nodiscard]] PeerClip peer_compressed(const RawClip& clip, const Skeleton& skeleton, float precision);

[[nodiscard]] std::shared_ptr<const Runtime> make_baseline(const Workload& workload);
[[nodiscard]] std::shared_ptr<const Runtime> make_ozz(const Workload& workload);
[[nodiscard]] PeerClip compress_with_acl(const RawClip& clip, const Skeleton& skeleton, float precision);

}  // namespace sinew::bench
