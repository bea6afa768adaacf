#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace sinew::test {

/// The deadline is only for a condition that will never come: it leaves room for a slow and busy machine.
inline void wait_until(const std::string& what, const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(150);
    for (auto pause = std::chrono::milliseconds(1); !condition();
         pause += std::chrono::milliseconds(pause.count() < 20)) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("gave up waiting for " + what);
        std::this_thread::sleep_for(pause);
    }
}

}  // namespace sinew::test
