#pragma once

#include <memory>
#include <vector>

#include "bench/peers.h"
#include "bench/suite.h"
#include "sinew/instance.h"

namespace sinew::bench {

/// One set-up that Sinew and the peers all play: Sinew by a graph, and the peers by the clips and weights that
/// this graph comes to.
struct Staging {
    Character character;
    std::function<void(Instance& instance, float chance)> direct;  ///< Sets parameters from a number in [0, 1).
    std::vector<float> mask;

    /// Each at its own phase, and with its own weights.
    [[nodiscard]] std::vector<Instance> instances(std::size_t count) const;
    [[nodiscard]] std::vector<Part> parts(std::size_t count) const;
};

/// The subject's clips, and the set-ups made from them.
class Stage {
public:
    explicit Stage(const Subject& subject);

    /// A state machine whose moving state blends the first two moving clips by speed.
    [[nodiscard]] Staging locomotion(bool locks_feet = false) const;
    [[nodiscard]] Staging compressed_locomotion() const;

    /// Three clips in a blend, a fourth over the upper body, and an additive.
    [[nodiscard]] Staging layers() const;

    /// Each character blends its own pair out of all the clips.
    [[nodiscard]] Staging sources() const;

    Project project;
    Character character;  ///< The project's, with a palette even if it has no mesh.
    Workload workload;
    std::vector<int> order;  ///< The clips, moving ones first; at least three, repeated if need be.
    std::vector<NamedRuntime> peers;
};

}  // namespace sinew::bench
