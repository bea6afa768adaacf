#include "project/file/syntax.h"

#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sinew;
    test::unless_refused([text = std::string(data, data + size)] {
        CharacterFile document = parse_character_file(text, "fuzzed.sinew.json");
        bool comes_back = false;
        test::unless_refused(
            [&] { comes_back = parse_character_file(format_character_file(document), "saved") == document; });
        test::require(comes_back, "a saved character file opens as it was");

        // Built on the stick figure, so that no input names a file to open.
        const Project& base = *test::stick_figure();
        document.sources = base.resolved.sources;
        document.space = base.resolved.space;
        test::exercise(rebuild(base, document).character);
    });
    return 0;
}
