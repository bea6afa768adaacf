#include "anim/platform/file_draft.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <utility>

#include <fmt/core.h>

#include "anim/platform/posix.h"
#include "sinew/error.h"

#ifdef SINEW_POSIX
#include <fcntl.h>
#endif

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// The open drafts' names, where a signal handler can read them.
std::array<std::atomic<const char*>, 16> open_drafts;

void swap_open_draft(const char* old_name, const char* new_name) noexcept {
    for (std::atomic<const char*>& slot : open_drafts) {
        if (const char* expected = old_name; slot.compare_exchange_strong(expected, new_name)) return;
    }
}

/// Such a name may lead to a plain file, but whoever opened that expects to find the output through their descriptor.
bool names_open_stream(const fs::path& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
           path.parent_path() == "/proc/self/fd";
}

/// Opens the file and closes it again, with `errno` set if that fails.
bool can_open(const fs::path& path, const char* mode) {
    std::FILE* file = std::fopen(path.string().c_str(), mode);
    return file != nullptr && std::fclose(file) == 0;
}

std::error_code flush_to_disk([[maybe_unused]] const fs::path& path) {
    std::error_code error;
#ifdef SINEW_POSIX
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || (::fsync(descriptor) != 0 && errno != EINVAL)) error = {errno, std::generic_category()};
    if (descriptor >= 0) ::close(descriptor);
#endif
    return error;
}

}  // namespace

FileDraft::FileDraft(fs::path target) : target_(std::move(target)), replaced_(target_) {
    std::error_code error;
    if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
        if (fs::is_directory(old)) fail(std::make_error_code(std::errc::is_a_directory));
        if (!fs::is_regular_file(old) || names_open_stream(target_)) return;
        replaced_ = fs::canonical(target_, error);
        if (error) fail(error);
        // A rename would go through regardless, but version control marks files read-only to keep them as they are.
        if (!can_open(replaced_, "r+b")) fail(std::error_code(errno, std::generic_category()));
    }
    draft_ = replaced_.parent_path() / fmt::format(".sinew-{:08x}.tmp", std::random_device{}());
    name_ = draft_.string();
    swap_open_draft(nullptr, name_.c_str());
    if (can_open(draft_, "wbx")) return;
    swap_open_draft(name_.c_str(), nullptr);
    fail(std::error_code(errno, std::generic_category()));
}

FileDraft::~FileDraft() {
    std::error_code ignored;
    if (!draft_.empty()) fs::remove(draft_, ignored);
    swap_open_draft(name_.c_str(), nullptr);
}

void FileDraft::commit() {
    if (draft_.empty()) return;
    std::error_code error = flush_to_disk(draft_);
    std::error_code ignored;
    const fs::file_status old = fs::status(replaced_, ignored);
    if (fs::exists(old)) fs::permissions(draft_, old.permissions(), ignored);
    if (!error) fs::rename(draft_, replaced_, error);
    if (error) fail(error);
    draft_.clear();
}

void FileDraft::fail(std::string_view cause) const {
    throw MachineError(fmt::format("{}: cannot be written: {}", target_.string(), cause));
}

void remove_drafts_on_signals() {
#ifdef SINEW_POSIX
    const auto remove_and_end = [](int signal) {
        for (const std::atomic<const char*>& slot : open_drafts) {
            if (const char* name = slot.load()) ::unlink(name);
        }
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, remove_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
    }
#endif
}

}  // namespace sinew
