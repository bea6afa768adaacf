#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// Calls `work` with each index below `count` on oneTBB's threads, about `grain` to a task, and waits for them all.
void in_parallel(std::size_t count, std::size_t grain, const std::function<void(std::size_t index)>& work);

}  // namespace sinew
