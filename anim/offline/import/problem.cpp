#include "sinew/problem.h"

namespace sinew {

const char* to_string(Severity severity) noexcept {
    if (severity == Severity::notice) return "notice";
    return severity == Severity::warning ? "warning" : "error";
}

std::string to_string(const Problem& problem) {
    const std::string place = problem.file.empty() ? "" : problem.file + ": ";
    return to_string(problem.severity) + (": " + place) + problem.message;
}

}  // namespace sinew
