#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace sinew {

/// A file that is written beside its target and takes the target's place once it is whole, so that a failure or a kill
/// leaves the old file as it was. It follows a link, and keeps an old file's permissions. A device or a pipe cannot be
/// replaced, and is its own draft. Failures throw MachineError.
class FileDraft {
public:
    /// Refuses a target that is read-only, or whose folder is missing or read-only.
    explicit FileDraft(std::filesystem::path target);
    FileDraft(const FileDraft&) = delete;
    FileDraft& operator=(const FileDraft&) = delete;

    /// Removes a draft that was not committed.
    ~FileDraft();

    /// Where to write.
    [[nodiscard]] const std::filesystem::path& path() const noexcept { return draft_.empty() ? target_ : draft_; }

    /// Call it once all that was written has been flushed.
    void commit();

    /// Names the target, not the draft.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail(const std::error_code& cause) const { fail(cause.message()); }

private:
    std::filesystem::path target_;
    std::filesystem::path replaced_;           ///< The target, past any link.
    std::filesystem::path draft_;              ///< Empty if there is none to remove.
    std::filesystem::path::string_type name_;  ///< The draft's, for the signal handler.
};

/// For a program that is about to end. Safe in a signal handler.
void remove_open_drafts() noexcept;

}  // namespace sinew
