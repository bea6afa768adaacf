#include "build/check/check.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/commands/inputs.h"
#include "app/commands/progress_line.h"
#include "import/text.h"

namespace sinew::commands {
namespace {

using Json = nlohmann::ordered_json;

std::vector<Problem> find_problems(const InputFlags& inputs) {
    constexpr float loading_share = 0.5f;
    ProgressLine line("Checking");
    OpenOptions options = open_options(inputs);
    options.progress = [&line](float done, const std::string&) { line.show(loading_share * done); };
    return check_project(open_project(inputs.paths, options),
                         {[&line](float done) { line.show(loading_share + (1.0f - loading_share) * done); }});
}

std::size_t count_of(const std::vector<Problem>& problems, Severity severity) {
    return std::ranges::count(problems, severity, &Problem::severity);
}

void print_problems_as_json(const std::vector<Problem>& problems) {
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(to_utf8(text)); };
    Json list = Json::array();
    for (const Problem& problem : problems) {
        list.push_back({{"severity", to_string(problem.severity)},
                        {"file", or_null(problem.file)},
                        {"message", to_utf8(problem.message)},
                        {"clip", or_null(problem.clip)},
                        {"time", problem.time ? Json(std::round(*problem.time * 1e4) / 1e4) : Json()},
                        {"joint", or_null(problem.joint)}});
    }
    const Json report{{"errors", count_of(problems, Severity::error)},
                      {"warnings", count_of(problems, Severity::warning)},
                      {"notices", count_of(problems, Severity::notice)},
                      {"problems", list}};
    std::puts(report.dump(2).c_str());
}

void print_problems_as_text(const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) {
        const std::string place = problem.time ? fmt::format(" [{} at {:.2f} s]", problem.clip, *problem.time) : "";
        std::puts((to_string(problem) + place).c_str());
    }
    std::puts(fmt::format("{}, {}, {}", counted(count_of(problems, Severity::error), "error"),
                          counted(count_of(problems, Severity::warning), "warning"),
                          counted(count_of(problems, Severity::notice), "notice"))
                  .c_str());
}

}  // namespace

int check(const InputFlags& inputs, bool json) {
    std::vector<Problem> problems;
    try {
        problems = find_problems(inputs);
    } catch (const Error& error) {
        // A script that asked for JSON gets JSON, even when nothing loads.
        if (json) print_problems_as_json({{Severity::error, {}, error.what()}});
        throw;
    }
    if (json) {
        print_problems_as_json(problems);
    } else {
        print_problems_as_text(problems);
    }
    return count_of(problems, Severity::error) > 0 ? 1 : 0;
}

}  // namespace sinew::commands
