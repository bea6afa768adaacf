#include <algorithm>
#include <memory>

#include "app/scene/recording/player.h"
#include "bench/suite.h"

namespace sinew::bench {

/// A step of a running scene, bare and under the always-on recorder. Each run spans several of the recorder's clones.
void add_recording(Suite& suite, const Subject& subject) {
    constexpr int steps = 120;
    const auto stepping = [](auto stepped) -> Suite::Work {
        return [stepped, input = Input{.keys = keys_of("Shift+W+A")}] {
            for (int step = 0; step < steps; ++step) stepped->step(input, 1.0 / 60.0);
        };
    };
    const auto project = std::make_shared<const Project>(subject.project);
    for (const int crowd : {0, 1000}) {
        const std::string row = "recording/" + std::to_string(std::max(crowd, 1));
        const SceneOptions options{.crowd = crowd};
        const auto clock = crowd > 0 ? Suite::Clock::wall : Suite::Clock::thread;
        const SceneEntry* entry = &find_scene({}, options);
        suite.time(
            row, "bare", steps, [=] { return stepping(std::shared_ptr(open_scene(*entry, project, options))); }, clock);
        suite.time(
            row, "recorded", steps, [=] { return stepping(std::make_shared<Player>(*entry, project, options)); },
            clock);
    }
}

}  // namespace sinew::bench
