#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/character_file.h"
#include "sinew/problem.h"

namespace sinew {

/// The JSON Schema of the character file.
[[nodiscard]] std::string character_file_schema();

/// A condition as the file has it: "speed > 0.1", "jump" or "!grounded".
[[nodiscard]] std::string format_condition(const ConditionSpec& condition);

}  // namespace sinew
