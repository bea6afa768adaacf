#include "app/viewer/editing/file_watcher.h"

#include "sources/sources.h"

namespace sinew::viewer {

namespace fs = std::filesystem;

void FileWatcher::watch(std::vector<fs::path> paths) {
    paths_ = std::move(paths);
    reported_ = last_seen_ = look();
}

void FileWatcher::report_saves_since(fs::file_time_type time) {
    const fs::file_time_type now = fs::file_time_type::clock::now();
    std::erase_if(reported_,
                  [&](const auto& stamp) { return stamp.second.first >= time && stamp.second.first <= now; });
}

bool FileWatcher::poll() {
    Stamps now = look();
    const bool is_steady = now == last_seen_;
    last_seen_ = std::move(now);
    if (!is_steady || last_seen_ == reported_) return false;
    reported_ = last_seen_;
    return true;
}

FileWatcher::Stamps FileWatcher::look() const {
    constexpr int max_entries = 5000;  // Keeps a look at a huge folder short. The files that loaded are listed anyway.
    Stamps stamps;
    std::error_code ignored;
    const auto stamp = [&](const fs::path& file) {
        stamps[file] = {fs::last_write_time(file, ignored), fs::file_size(file, ignored)};
    };
    int entries = 0;
    for (const fs::path& path : paths_) {
        if (!fs::is_directory(path, ignored)) {
            stamp(path);
            continue;
        }
        std::error_code error;
        for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error);
             !error && entry != fs::recursive_directory_iterator() && ++entries < max_entries; entry.increment(error)) {
            if (is_model_file(entry->path())) stamp(entry->path());
        }
    }
    return stamps;
}

}  // namespace sinew::viewer
