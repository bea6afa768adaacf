#include "app/scene/crowd/in_parallel.h"

#include <atomic>

#include <tbb/parallel_for.h>

namespace sinew {
namespace {

// oneTBB orders the tasks after the call's start and before its end, but inside a library that ThreadSanitizer cannot
// see into. These say the same in plain sight, and order no task against another.
std::atomic<unsigned> calls_started = 0;
std::atomic<unsigned> tasks_finished = 0;

}  // namespace

void in_parallel(std::size_t count, std::size_t grain, const std::function<void(std::size_t index)>& work) {
    calls_started.fetch_add(1, std::memory_order_release);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&work](const auto& range) {
        (void)calls_started.load(std::memory_order_acquire);
        for (std::size_t index = range.begin(); index != range.end(); ++index) work(index);
        tasks_finished.fetch_add(1, std::memory_order_release);
    });
    (void)tasks_finished.load(std::memory_order_acquire);
}

}  // namespace sinew
