#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace sinew {

/// Calls `job(index)` for each index below `count`, on every core. If any throw, the lowest index's exception
/// is rethrown once all have stopped.
template <class Job>
void for_each_in_parallel(std::size_t count, const Job& job) {
    std::vector<std::exception_ptr> failures(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                job(index);
            } catch (...) {
                failures[index] = std::current_exception();
                next = count;
            }
        }
    };
    std::vector<std::future<void>> helpers;
    const std::size_t threads = count > 1 ? std::min<std::size_t>(count, std::thread::hardware_concurrency()) : 1;
    // A helper that cannot get a thread is deferred, and then finds nothing left to do.
    for (std::size_t i = 1; i < threads; ++i) helpers.push_back(std::async(work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace sinew
