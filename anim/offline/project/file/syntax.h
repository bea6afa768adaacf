#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/character_file.h"
#include "sinew/problem.h"

namespace sinew {

/// Whether the name ends in `.json`, in any letter case.
[[nodiscard]] bool is_character_file(const std::filesystem::path& path);

/// Throws Error as "FILE:LINE: cause". Each unknown field adds a warning to `out_problems`, and is kept.
[[nodiscard]] CharacterFile parse_character_file(std::string_view text, const std::string& file,
                                      std::vector<Problem>* out_problems = nullptr);
[[nodiscard]] CharacterFile read_character_file(const std::filesystem::path& path, std::vector<Problem>* out_problems = nullptr);

/// The file's text, with defaults left out. Parsing it gives an equal document.
[[nodiscard]] std::string format_character_file(const CharacterFile& document);

/// The JSON Schema of the character file.
[[nodiscard]] std::string character_file_schema();

/// A condition as the file has it: "speed > 0.1", "jump" or "!grounded".
[[nodiscard]] std::string format_condition(const ConditionSpec& condition);

/// Throws Error if `text` is none of those forms.
[[nodiscard]] ConditionSpec parse_condition(std::string_view text);

}  // namespace sinew
