#include "sources/input_files.h"

#include <algorithm>
#include <array>
#include <set>

#include "import/text.h"
#include "sources/sources.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) {
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

class Lister {
public:
    explicit Lister(std::vector<Problem>& problems) : problems_(problems) {}

    void add(const fs::path& path, bool is_named) {
        std::error_code error;
        const fs::path real = fs::canonical(path, error);
        if (error == std::errc::too_many_symbolic_link_levels && !is_named) {
            problems_.push_back({Severity::warning, path.string(), "this link leads round in a loop, and was skipped"});
        } else if (!fs::is_directory(real, error)) {
            const bool is_wanted = is_named || is_model_file(path);
            if (is_wanted && (real.empty() || seen_.insert(real).second)) files.push_back({path, is_named});
        } else if (std::find(open_folders_.begin(), open_folders_.end(), real) != open_folders_.end()) {
            problems_.push_back(
                {Severity::warning, path.string(), "this link loops back to a folder above it, and was skipped"});
        } else if (seen_.insert(real).second) {
            open_folders_.push_back(real);
            add_contents(path);
            open_folders_.pop_back();
        }
    }

    std::vector<InputFile> files;

private:
    void add_contents(const fs::path& folder) {
        std::vector<fs::path> entries;
        std::error_code error;
        for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            if (!is_hidden(entry->path())) entries.push_back(entry->path());
        }
        if (error) problems_.push_back({Severity::error, folder.string(), "cannot be read: " + error.message()});
        std::ranges::sort(entries);
        // A copy in a subfolder, such as a backup, must not take the place or the name of the file above it.
        std::stable_partition(entries.begin(), entries.end(),
                              [&error](const fs::path& entry) { return !fs::is_directory(entry, error); });
        for (const fs::path& entry : entries) add(entry, false);
    }

    std::vector<Problem>& problems_;
    std::set<fs::path> seen_;
    std::vector<fs::path> open_folders_;
};

}  // namespace

bool is_model_file(const fs::path& path) {
    constexpr std::array extensions{".fbx", ".dae", ".gltf", ".glb", ".vrm", ".vrma", ".bvh", ".md2"};
    const std::string extension = lower_case(path.extension().string());
    return !is_hidden(path) && std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

std::vector<InputFile> list_inputs(std::span<const fs::path> paths, std::vector<Problem>& problems) {
    Lister lister(problems);
    for (const fs::path& path : paths) lister.add(path, true);
    return std::move(lister.files);
}

}  // namespace sinew
