#include "app/viewer/editing/recovery.h"

#include <algorithm>
#include <chrono>
#include <random>

#include <fmt/core.h>

#include "project/file/syntax.h"
#include "sinew/files.h"
#include "sinew/limits.h"

// A record is the character file's path, a zero byte, and the document's text.
namespace sinew::viewer {
namespace {

namespace fs = std::filesystem;

fs::path lock_of(fs::path record) {
    return record.replace_extension(".lock");
}

void remove_record(const fs::path& record) {
    std::error_code ignored;
    fs::remove(record, ignored);
    fs::remove(lock_of(record), ignored);
}

std::optional<LostEdits> read_record(const fs::path& record) {
    try {
        const std::string bytes = read_file(record, 2 * limits::character_file_bytes);
        const std::size_t split = bytes.find('\0');
        if (split == std::string::npos) return std::nullopt;
        return LostEdits{record, bytes.substr(0, split),
                         parse_character_file(bytes.substr(split + 1), record.string())};
    } catch (const Error&) {
        return std::nullopt;  // It may be a later release's, so it is left where it is.
    }
}

}  // namespace

Recovery::Recovery(fs::path folder) : folder_(std::move(folder)) {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    record_ = folder_ / fmt::format("{:020}-{:08x}.edits", now, std::random_device{}());
}

void Recovery::keep(const fs::path& character_file, const CharacterFile& document) {
    if (!lock_) {
        std::error_code ignored;
        fs::create_directories(folder_, ignored);
        lock_.emplace(lock_of(record_));
    }
    const std::string home = character_file.empty() ? std::string() : fs::absolute(character_file).string();
    write_file_atomically(record_, home + '\0' + format_character_file(document));
}

void Recovery::clear() {
    if (!lock_) return;
    lock_.reset();  // Windows removes no file that is open.
    remove_record(record_);
}

std::vector<LostEdits> Recovery::find_lost() const {
    std::vector<LostEdits> lost;
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path& record = entry->path();
        if (record.extension() != ".edits" || record == record_ || FileLock::is_held(lock_of(record))) continue;
        if (std::optional<LostEdits> edits = read_record(record)) lost.push_back(std::move(*edits));
    }
    std::sort(lost.begin(), lost.end(), [](const LostEdits& a, const LostEdits& b) { return a.record > b.record; });
    return lost;
}

void Recovery::discard(const LostEdits& edits) {
    remove_record(edits.record);
}

}  // namespace sinew::viewer
