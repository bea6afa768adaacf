#include "anim/platform/file_draft.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <random>
#include <utility>

#include <fmt/core.h>

#include "anim/platform/system.h"
#include "sinew/error.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

using DraftName = const fs::path::value_type*;

/// The open drafts' names, where a signal handler can read them.
std::array<std::atomic<DraftName>, 16> open_drafts;

void swap_open_draft(DraftName old_name, DraftName new_name) noexcept {
    for (std::atomic<DraftName>& slot : open_drafts) {
        if (DraftName expected = old_name; slot.compare_exchange_strong(expected, new_name)) return;
    }
}

}  // namespace

FileDraft::FileDraft(fs::path target) : target_(std::move(target)), replaced_(target_) {
    if (names_open_stream(target_)) return;
    std::error_code error;
    if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
        if (fs::is_directory(old)) fail(std::make_error_code(std::errc::is_a_directory));
        if (!fs::is_regular_file(old)) return;
        replaced_ = fs::canonical(target_, error);
        if (error) fail(error);
        // A rename would go through regardless, but version control marks files read-only to keep them as they are.
        if (!std::fstream(replaced_)) fail(std::error_code(errno, std::generic_category()));
    }
    draft_ = replaced_.parent_path() / fmt::format(".sinew-{:08x}.tmp", std::random_device{}());
    name_ = draft_.native();
    swap_open_draft(nullptr, name_.c_str());
    error = create_new_file(draft_);
    if (!error) return;
    swap_open_draft(name_.c_str(), nullptr);
    fail(error);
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

void remove_open_drafts() noexcept {
    for (const std::atomic<DraftName>& slot : open_drafts) {
        if (DraftName name = slot.load()) remove_file_at_once(name);
    }
}

}  // namespace sinew
