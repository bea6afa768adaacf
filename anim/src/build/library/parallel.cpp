#include "build/library/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace sinew {

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
    constexpr std::size_t most_threads = 8;  // Each may hold a whole decoded file.
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(count);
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
    {
        std::vector<std::jthread> helpers;
        const std::size_t threads = std::min({count, most_threads, std::size_t{std::thread::hardware_concurrency()}});
        while (helpers.size() + 1 < threads) helpers.emplace_back(work);
        work();
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace sinew
