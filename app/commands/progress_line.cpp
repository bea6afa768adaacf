#include "app/commands/progress_line.h"

#include <algorithm>
#include <cstdio>

#include "anim/platform/system.h"

namespace sinew::commands {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

ProgressLine::ProgressLine(std::string label)
    : label_(std::move(label)), next_(steady_clock::now() + milliseconds(300)), is_wanted_(stderr_is_terminal()) {}

ProgressLine::~ProgressLine() {
    if (is_shown_) std::fputs("\r\033[K", stderr);
}

void ProgressLine::show(double done) {
    if (!is_wanted_ || steady_clock::now() < next_) return;
    constexpr int width = 30;
    done = std::clamp(done, 0.0, 1.0);
    const std::string bar(static_cast<std::size_t>(done * width), '#');
    std::fprintf(stderr, "\r%s [%-*s] %3.0f%%", label_.c_str(), width, bar.c_str(), 100.0 * done);
    next_ = steady_clock::now() + milliseconds(100);
    is_shown_ = true;
}

}  // namespace sinew::commands
