#include "app/commands/inputs.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "app/commands/progress_line.h"
#include "import/text.h"
#include "project/queries.h"
#include "sinew/description.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew::commands {

OpenOptions open_options(const InputFlags& inputs) {
    OpenOptions options{.space = {.unit = inputs.unit, .left_handed = inputs.left_handed}, .model = inputs.model};
    if (!inputs.up.empty()) {
        const auto axes = enum_names(UpAxis{});
        const auto axis = std::find(axes.begin(), axes.end(), lower_case(inputs.up));
        if (axis == axes.end()) throw UsageError("--up takes x, y, z, -x, -y or -z");
        options.space.up = static_cast<UpAxis>(axis - axes.begin());
    }
    for (const RoleSpec& role :
         {RoleSpec{"idle", inputs.idle}, RoleSpec{"walk", inputs.walk}, RoleSpec{"run", inputs.run}}) {
        if (!role.clip.empty()) options.roles.push_back(role);
    }
    return options;
}

Project open_inputs(const InputFlags& inputs) {
    Project project = [&inputs] {
        ProgressLine line("Loading");
        OpenOptions options = open_options(inputs);
        options.progress = [&line](float done, const std::string&) { line.show(done); };
        return open_project(inputs.paths, options);
    }();
    print_problems(project.problems);
    return project;
}

int named_clip(const Project& project, const std::string& name) {
    int clip = clip_index(project, name);
    if (clip < 0 && project.sources) clip = find_clip(*project.sources, name);
    if (clip < 0) throw Error("--clip: " + unknown_name("clip", name, names_of(project.character.description().clips)));
    return clip;
}

void print_problems(std::span<const Problem> problems) {
    constexpr std::size_t screenful = 12;
    std::vector<Problem> gravest_first(problems.begin(), problems.end());
    std::ranges::stable_sort(gravest_first, std::greater(), &Problem::severity);
    // Every error is shown, since each is a file that was left out.
    const std::size_t errors = std::ranges::count(problems, Severity::error, &Problem::severity);
    const std::size_t shown = std::min(std::max(errors, screenful), problems.size());
    for (std::size_t index = 0; index < shown; ++index) fmt::print(stderr, "{}\n", to_string(gravest_first[index]));
    if (shown < problems.size())
        fmt::print(stderr, "and {} more; \"sinew check\" lists them all\n", problems.size() - shown);
}

}  // namespace sinew::commands
