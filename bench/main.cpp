#include <cstdio>
#include <span>
#include <string_view>

#include "bench/suite.h"
#include "pose/kernels.h"
#include "sinew/error.h"
#include "sinew/names.h"

namespace {

constexpr const char* usage =
    R"(usage: ./run bench [--json] [--only TEXT]... [--repeat N] [--simd NAME] [--unit METRES] [INPUT...]

  --json          print the results as JSON
  --only TEXT     run only the rows whose names contain TEXT
  --repeat N      rounds of timing, of which the median is shown (15)
  --simd NAME     hold Sinew to one instruction set, such as AVX2
  --unit METRES   the inputs' real unit

Set OZZ_ROOT or ACL_ROOT to time those libraries too.
)";

void use_instruction_set(std::string_view name) {
    const std::vector<std::string> names = sinew::simd_targets();
    const int index = sinew::index_of(names, name);
    if (index < 0) throw sinew::Error(sinew::unknown_name("instruction set", name, names));
    sinew::use_simd_target(index);
}

int run(std::span<char*> words) {
    using namespace sinew::bench;
    std::vector<std::filesystem::path> inputs;
    std::vector<std::string> filters;
    sinew::OpenOptions options;
    int repetitions = 15;
    bool json = false;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string_view flag = *word;
        const bool has_value = word + 1 != words.end();
        if (flag == "--json") {
            json = true;
        } else if (flag == "--only" && has_value) {
            filters.emplace_back(*++word);
        } else if (flag == "--repeat" && has_value && std::atoi(word[1]) > 0) {
            repetitions = std::atoi(*++word);
        } else if (flag == "--simd" && has_value) {
            use_instruction_set(*++word);
        } else if (flag == "--unit" && has_value && std::atof(word[1]) > 0.0) {
            options.space.unit = std::atof(*++word);
        } else if (flag.starts_with("-")) {
            std::fputs(usage, flag == "--help" ? stdout : stderr);
            return flag == "--help" ? 0 : 2;
        } else {
            inputs.emplace_back(flag);
        }
    }

    const Subject subject{inputs, sinew::open_project(inputs, options)};
    if (!subject.project.sources)
        throw sinew::Error(inputs[0].string() + ": the benchmarks need the source files, not a pack");
    Suite suite(filters);
    add_frames(suite, subject);
    add_compression(suite, subject);
    add_drawing(suite, subject);
    add_loading(suite, subject);
    add_matching(suite, subject);
    add_recording(suite, subject);
    add_growth(suite, subject);
    suite.run(repetitions);
    json ? suite.print_json() : suite.print_table();
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "sinew_bench: %s\n", error.what());
        return 1;
    }
}
