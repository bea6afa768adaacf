#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "anim/platform/file_lock.h"
#include "sinew/character_file.h"

namespace sinew::viewer {

/// Unsaved edits that a viewer left behind when it died.
struct LostEdits {
    std::filesystem::path record;          ///< Where they are kept.
    std::filesystem::path character_file;  ///< Empty if they were never saved.
    CharacterFile document;
};

/// Keeps this viewer's unsaved edits on disk. It holds a lock that ends with the process, which tells other viewers
/// whether the edits are lost or still in use. They outlive it, in case the viewer is going down with an error.
class Recovery {
public:
    explicit Recovery(std::filesystem::path folder);

    /// Throws MachineError.
    void keep(const std::filesystem::path& character_file, const CharacterFile& document);
    void clear();

    /// The newest first.
    [[nodiscard]] std::vector<LostEdits> find_lost() const;
    static void discard(const LostEdits& edits);

private:
    std::filesystem::path folder_;
    std::filesystem::path record_;
    std::optional<FileLock> lock_;
};

}  // namespace sinew::viewer
