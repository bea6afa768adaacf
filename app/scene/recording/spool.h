#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace sinew {

/// Text that only grows, kept in a nameless temporary file and not in memory. A copy keeps the text that it had.
class Spool {
public:
    /// Returns false, and adds nothing, if the disk will not take it or if another copy has added to the file.
    [[nodiscard]] bool append(std::string_view text);

    /// After one failure it takes no more.
    [[nodiscard]] bool has_failed() const noexcept { return has_failed_; }

    /// Throws MachineError.
    [[nodiscard]] std::string read() const;

private:
    std::shared_ptr<std::FILE> file_;
    std::size_t size_ = 0;
    bool has_failed_ = false;
};

}  // namespace sinew
