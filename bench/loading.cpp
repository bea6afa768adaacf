#include "bench/suite.h"
#include "sinew/build.h"
#include "sinew/pack.h"
#include "tests/support/temp_folder.h"

namespace sinew::bench {

/// By the wall clock, since importing runs in child processes.
void add_loading(Suite& suite, const Subject& subject) {
    const auto prepare_pack = [inputs = subject.inputs] {
        const auto folder = std::make_shared<test::TempFolder>();
        bake_pack(inputs, *folder / "character.sinew");
        return [folder] { (void)load_pack(*folder / "character.sinew"); };
    };
    const auto prepare_import = [inputs = subject.inputs] { return [inputs] { (void)load_character(inputs); }; };
    suite.time("load/pack", "sinew", 1, prepare_pack, Suite::Clock::wall);
    suite.time("load/pack", "import", 1, prepare_import, Suite::Clock::wall);
}

}  // namespace sinew::bench
