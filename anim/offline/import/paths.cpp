#include "sinew/files.h"

#include "import/text.h"

namespace sinew {

std::filesystem::path find_path(const std::filesystem::path& folder, std::string_view written) {
    namespace fs = std::filesystem;
    fs::path found = folder;
    std::error_code ignored;
    for (fs::path part : fs::path(written)) {
        if (!fs::exists(found / part, ignored)) {
            const std::string wanted = to_text(part.string());
            for (const fs::directory_entry& entry : fs::directory_iterator(found.empty() ? "." : found, ignored)) {
                if (to_text(entry.path().filename().string()) == wanted) part = entry.path().filename();
            }
        }
        found /= part;
    }
    return found.make_preferred();
}

}  // namespace sinew
