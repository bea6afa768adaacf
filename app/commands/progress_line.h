#pragma once

#include <chrono>
#include <string>

namespace sinew::commands {

/// A bar on standard error, if that is a terminal and the work takes a while. It is wiped at the end.
class ProgressLine {
public:
    explicit ProgressLine(std::string label);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// `done` is from 0 to 1.
    void show(double done);

private:
    std::string label_;
    std::chrono::steady_clock::time_point next_;
    bool is_wanted_;
    bool is_shown_ = false;
};

}  // namespace sinew::commands
