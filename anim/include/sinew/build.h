#pragma once

#include <filesystem>
#include <span>

#include "sinew/character.h"

// Link sinew::build for these. Their inputs are model files, clip files and folders, or one character file.
// With none they take the default character, from share/sinew beside the program or beside its folder.
// They throw Error, naming the file and the cause. Any thread may call them.
namespace sinew {

/// Imports the inputs and sets the character up. A pack is accepted too.
[[nodiscard]] Character load_character(std::span<const std::filesystem::path> inputs);
[[nodiscard]] Character load_character(const std::filesystem::path& input);

/// Writes a pack for `load_pack`, atomically. `precision` is the most error at the skin, in metres.
/// Throws MachineError if the write fails.
void bake_pack(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
               float precision = 1e-4f);

}  // namespace sinew
