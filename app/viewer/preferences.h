#pragma once

#include <filesystem>
#include <vector>

#include "app/viewer/layout.h"

namespace sinew::viewer {

/// What the viewer remembers between runs.
struct Preferences {
    using Inputs = std::vector<std::filesystem::path>;

    Layout layout;
    std::vector<Inputs> recent;  ///< The latest first.

    bool operator==(const Preferences&) const = default;

    void add_recent(const Inputs& inputs);
};

/// Whatever is missing or makes no sense is left at its default.
[[nodiscard]] Preferences read_preferences(const std::filesystem::path& file);

/// Throws MachineError.
void write_preferences(const Preferences& preferences, const std::filesystem::path& file);

}  // namespace sinew::viewer
