#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "sinew/problem.h"

namespace sinew {

struct Project;

struct CheckOptions {
    std::function<void(float done)> progress;   ///< Called from any thread, but one at a time.
    const std::atomic<bool>* cancel = nullptr;  ///< Once it is set, the check soon returns what it has.
};

/// Every fault found in a rig, its clips and their blends, the gravest first; `project.problems` are among them.
/// It plays every blend and transition, so it may take a second or two. Any thread may call it.
[[nodiscard]] std::vector<Problem> check_project(const Project& project, const CheckOptions& options = {});

}  // namespace sinew
