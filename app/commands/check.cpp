#include "check/check.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>

#include "app/commands/inputs.h"
#include "app/commands/progress_line.h"
#include "import/text.h"
#include "project/file/json_tree.h"

namespace sinew::commands {
namespace {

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
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json::string(text); };
    Json list = Json::array();
    for (const Problem& problem : problems) {
        list.items.push_back(
            Json::object()
                .add("severity", Json::string(to_string(problem.severity)))
                .add("file", or_null(problem.file))
                .add("message", Json::string(problem.message))
                .add("clip", or_null(problem.clip))
                .add("time", problem.time ? Json::number(std::round(*problem.time * 1e4) / 1e4) : Json())
                .add("joint", or_null(problem.joint)));
    }
    const auto count = [&](Severity severity) { return Json::number(static_cast<int>(count_of(problems, severity))); };
    const Json report = Json::object()
                            .add("errors", count(Severity::error))
                            .add("warnings", count(Severity::warning))
                            .add("notices", count(Severity::notice))
                            .add("problems", std::move(list));
    std::fputs(format_json(report).c_str(), stdout);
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
