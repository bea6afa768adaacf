#include "app/scene/recording/recording.h"

#include <algorithm>

#include "app/scene/recording/player.h"
#include "tests/fuzz/harness.h"
#include "tests/support/temp_folder.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sinew;
    static const test::TempFolder folder;
    test::unless_refused([path = folder.write("fuzzed.json", std::string(data, data + size))] {
        const Recording recording = load_recording(path);

        // Played on the stick figure, so that no input names a file to open.
        (void)EditReader().adopt(recording.edits.front(), *test::stick_figure());
        Player player(find_scene(""), test::stick_figure(), {}, false);
        for (std::size_t change = 0; change < std::min<std::size_t>(recording.inputs.size(), 8); ++change) {
            const long step = recording.inputs[change].step;
            player.step(recording.input_at(step), std::min(recording.seconds_at(step), 0.5));
        }
    });
    return 0;
}
