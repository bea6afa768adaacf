#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <string>
#include <utility>

namespace sinew::viewer {

/// Shared by a job and whoever watches it.
class Progress {
public:
    struct Report {
        float done = 0.0f;  ///< From 0 to 1.
        std::string detail;
    };

    void set(float done, const std::string& detail) {
        const std::lock_guard lock(mutex_);
        report_ = {done, detail};
    }

    [[nodiscard]] Report get() const {
        const std::lock_guard lock(mutex_);
        return report_;
    }

    std::atomic<bool> cancelled = false;

private:
    mutable std::mutex mutex_;
    Report report_;
};

/// Work on a thread of its own. Destroying a job cancels it and waits for it to notice.
template <class Result>
class Job {
public:
    /// `work` takes a `Progress&`, and must own all else that it uses.
    template <class Work>
    explicit Job(Work work) : result_(std::async(std::launch::async, std::move(work), std::ref(progress_))) {}
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { cancel(); }

    [[nodiscard]] bool is_done(double seconds_to_wait = 0.0) const {
        return result_.wait_for(std::chrono::duration<double>(seconds_to_wait)) == std::future_status::ready;
    }

    /// Once only. Throws what the work threw.
    [[nodiscard]] Result take() { return result_.get(); }

    void cancel() { progress_.cancelled = true; }
    [[nodiscard]] bool is_cancelled() const { return progress_.cancelled; }
    [[nodiscard]] Progress::Report progress() const { return progress_.get(); }

private:
    Progress progress_;
    std::future<Result> result_;
};

}  // namespace sinew::viewer
