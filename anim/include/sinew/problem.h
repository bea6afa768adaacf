#pragma once

#include <optional>
#include <string>

namespace sinew {

enum class Severity { notice, warning, error };

/// Something that a user should know about their files.
struct Problem {
    Severity severity = Severity::warning;
    std::string file;     ///< Empty if no one file is at fault.
    std::string message;  ///< Plain words with figures. It does not repeat `file`.
    std::string clip;     ///< Where to look; each may be empty.
    std::optional<float> time;
    std::string joint;

    bool operator==(const Problem&) const = default;
};

[[nodiscard]] const char* to_string(Severity severity) noexcept;

/// One line, such as: warning: hero.fbx: the texture "skin.png" is missing
[[nodiscard]] std::string to_string(const Problem& problem);

}  // namespace sinew
