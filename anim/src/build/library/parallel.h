#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// Calls `job` with each index below `count`, on as many threads as help, the caller's among them. If a job throws,
/// no more are started, and the exception of the lowest index is thrown here.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace sinew
