#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "sinew/description.h"
#include "sinew/error.h"
#include "sinew/instance.h"
#include "sinew/project.h"
#include "tests/support/source_tree.h"

// A target accepts its input or throws Error. Anything else, and any sanitizer's report, is a finding.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace sinew::test {

inline void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

template <class Work>
void unless_refused(const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        require(*error.what() != '\0', "a refusal gives its cause");
    }
}

inline const std::shared_ptr<const Project>& stick_figure() {
    static const auto project =
        std::make_shared<const Project>(open_project(std::array{fixture("version_1.sinew.json")}));
    return project;
}

/// Plays a few frames, with every parameter off and then on.
inline void exercise(const Character& character) {
    Instance instance(character);
    Workspace workspace(character);
    const auto parameters = static_cast<int>(character.description().graph.parameters.size());
    for (int frame = 0; frame < 6; ++frame) {
        for (int index = 0; index < parameters; ++index) {
            instance.set(ParameterId{index}, frame > 0 && (frame + index) % 3 != 0 ? 1.0f : 0.0f);
        }
        instance.update(frame == 4 ? -0.3 : 0.07 * frame);
        instance.evaluate(workspace);
        (void)instance.locator(LocatorId{0});
        if (frame == 2) instance.rebind(character);
    }
}

}  // namespace sinew::test
