#include "app/commands/drawing/scene_flags.h"
#include "tests/fuzz/harness.h"

// The first line is given to --keys, and the second to --set.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sinew;
    const std::string text(data, data + size);
    const std::size_t line_end = text.find('\n');
    Input input;
    test::unless_refused([&] {
        const commands::KeyScript keys(text.substr(0, line_end));
        for (const double time : {0.0, 1.5, 4.0}) {
            keys.apply(input, time);
            for (const std::string& key : input.keys) test::require(key_name(key) == key, "only real keys are held");
        }
    });
    test::unless_refused([&] {
        static const std::unique_ptr<Scene> scene = open_scene(find_scene(""), test::stick_figure());
        commands::SettingScript({.settings = {text.substr(line_end + 1)}}, *scene).apply(input, 2.0);
    });
    return 0;
}
