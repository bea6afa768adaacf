#include "app/commands/outputs.h"

#include <string>

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <fstream>

#include "app/commands/commands.h"
#include "import/text.h"
#include "sources/sources.h"

namespace sinew::commands {

bool has_ending(const std::filesystem::path& path, std::string_view ending) {
    return lower_case(path.extension().string()) == ending;
}

void require_ending(const std::filesystem::path& output, std::initializer_list<std::string_view> endings) {
    std::string wanted;
    for (const std::string_view ending : endings) {
        if (output.empty() || has_ending(output, ending)) return;
        wanted.append(wanted.empty() ? "" : " or ").append(ending);
    }
    throw UsageError(fmt::format("{}: the name must end in {}", output.string(), wanted));
}

void require_other_than(const std::filesystem::path& output, std::span<const std::filesystem::path> taken) {
    namespace fs = std::filesystem;
    if (output.empty()) return;
    std::error_code ignored;
    const auto place_of = [&ignored](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    };
    for (const fs::path& other : taken) {
        const bool is_same_new_file =
            !fs::exists(output, ignored) && !place_of(output).empty() && place_of(output) == place_of(other);
        if (output == other || is_same_new_file ||
            (fs::is_regular_file(output, ignored) && fs::equivalent(output, other, ignored))) {
            throw UsageError(
                fmt::format("{}: it is an input or another output, and would be overwritten", output.string()));
        }
    }
}

void require_no_work_lost(const std::filesystem::path& output, std::string_view own_start) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(output, ignored)) return;
    std::string start(own_start.size(), '\0');
    start.resize(std::ifstream(output, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    if (start.empty() || start == own_start) return;

    const std::filesystem::path real = std::filesystem::canonical(output);
    constexpr std::array endings{".json", ".sinew", ".bin", ".png", ".jpg", ".jpeg", ".tga", ".obj", ".mp4", ".gif"};
    if (is_model_file(real) ||
        std::ranges::any_of(endings, [&](const char* ending) { return has_ending(real, ending); }))
        throw UsageError(fmt::format("{}: it holds other work, and would be overwritten", output.string()));
}

}  // namespace sinew::commands
