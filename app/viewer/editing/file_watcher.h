#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

namespace sinew::viewer {

/// Notices when files are saved, by looking at them from time to time. In a folder, only model files count.
class FileWatcher {
public:
    /// Takes the files as they are now for unchanged.
    void watch(std::vector<std::filesystem::path> paths);

    /// Counts a file that was saved since `time`, while it was being loaded, as changed.
    void report_saves_since(std::filesystem::file_time_type time);

    /// True once for each change, on the first call that finds it finished: a file is not read while it still grows.
    [[nodiscard]] bool poll();

    /// Whether there is a change that `poll` has not reported yet, finished or not.
    [[nodiscard]] bool has_changed() const { return look() != reported_; }

private:
    using Stamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    [[nodiscard]] Stamps look() const;

    std::vector<std::filesystem::path> paths_;
    Stamps reported_;
    Stamps last_seen_;
};

}  // namespace sinew::viewer
