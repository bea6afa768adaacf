#pragma once

#include <span>

#include "app/commands/commands.h"
#include "sinew/project.h"

namespace sinew::commands {

/// The model, role and space flags, with no progress callback.
[[nodiscard]] OpenOptions open_options(const InputFlags& inputs);

/// Opens the inputs, with progress on a terminal, and prints the problems found.
[[nodiscard]] Project open_inputs(const InputFlags& inputs);

/// The index of the clip that --clip names, by either of its names. Throws Error, naming the nearest, if there is none.
[[nodiscard]] int named_clip(const Project& project, const std::string& name);

/// To standard error, a line each. Past a screenful, the rest are counted and left to `sinew check`.
void print_problems(std::span<const Problem> problems);

}  // namespace sinew::commands
