#pragma once

#include <filesystem>
#include <span>

#include "sinew/character.h"
#include "sinew/error.h"

// Link sinew::build for these. Their inputs are model files, clip files and folders, or one character file.
// With none they take the default character, from share/sinew: beside the program, beside its folder, or where
// the library was installed. Files are read by the helper program libexec/sinew-import, which is looked for likewise.
// They throw Error, naming the file and the cause. Any thread may call them.
namespace sinew {

/// Imports the inputs and sets the character up. A pack is accepted too. `open_project` also gives the warnings.
[[nodiscard]] Character load_character(std::span<const std::filesystem::path> inputs);
[[nodiscard]] Character load_character(const std::filesystem::path& input);

/// Writes a pack for `load_pack`, atomically. `precision` is the most error at the skin, in metres.
/// If any file or clip fails to load, it throws and an old pack stays. Throws MachineError if the write fails.
void bake_pack(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
               float precision = 1e-4f);

/// The same, giving the pack's size or the error.
Result<std::size_t> try_bake_pack(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
                                  float precision = 1e-4f) noexcept;

namespace detail {
bool set_install_prefix(const char* prefix) noexcept;
#ifdef SINEW_INSTALL_PREFIX  // The CMake package defines it, and so a package that was moved is still found.
inline const bool knows_install_prefix = set_install_prefix(SINEW_INSTALL_PREFIX);
#endif
}  // namespace detail

}  // namespace sinew
