#include "sources/texture_finder.h"

#include <algorithm>
#include <array>
#include <deque>

#include "import/text.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// A model may lie in a downloads folder with everything else.
constexpr std::size_t max_entries = 20'000;
constexpr int max_depth = 3;

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        entries.push_back(entry->path());
        if (entries.size() == max_entries) break;
    }
    std::sort(entries.begin(), entries.end());
    return entries;
}

/// How many of the two paths' last parts agree. The same image in another format counts for less than any of those.
int likeness(const fs::path& wanted, const fs::path& image) {
    const auto key = [](const fs::path& part) { return lower_case(to_text(part.string())); };
    if (key(wanted.stem()) != key(image.stem())) return 0;
    int score = 1;
    for (auto a = wanted.end(), b = image.end(); a != wanted.begin() && b != image.begin(); ++score) {
        if (key(*--a) != key(*--b)) break;
    }
    return score;
}

}  // namespace

TextureFinder::TextureFinder(const fs::path& model_file)
    : folder_(fs::absolute(model_file).lexically_normal().parent_path()) {}

const std::vector<fs::path>& TextureFinder::nearby_images() {
    if (nearby_) return *nearby_;
    std::deque<std::pair<fs::path, int>> folders{{folder_, 0}};
    for (const fs::path& sibling : entries_of(folder_.parent_path())) {
        const std::string name = lower_case(sibling.filename().string());
        if (name.starts_with("tex") || name == "images" || name == "materials") folders.emplace_back(sibling, 1);
    }
    std::vector<fs::path>& images = nearby_.emplace();
    for (std::size_t seen = 0; !folders.empty() && seen < max_entries; folders.pop_front()) {
        const int depth = folders.front().second;
        for (const fs::path& entry : entries_of(folders.front().first)) {
            std::error_code ignored;
            ++seen;
            if (is_picture_file(entry)) images.push_back(entry);
            if (depth < max_depth && fs::is_directory(entry, ignored)) folders.emplace_back(entry, depth + 1);
        }
    }
    return images;
}

fs::path TextureFinder::find(const std::string& name) {
    const auto local = [](std::string path) {
        std::replace(path.begin(), path.end(), '\\', '/');
        if (path.starts_with("file://")) path.erase(0, std::string_view("file://").size());
        // A drive letter follows a URI's slash. Two slashes start Blender's relative paths, and on Windows would have a
        // model contact any host that it names.
        if (path.starts_with("//") || (path.size() > 2 && path[2] == ':')) path.erase(0, path.find_first_not_of('/'));
        return path;
    };
    const std::array<fs::path, 2> spellings{local(name), local(to_text(from_uri(name)))};
    for (const fs::path& spelling : spellings) {
        std::error_code ignored;
        if (is_picture_file(spelling) && fs::is_regular_file(folder_ / spelling, ignored)) return folder_ / spelling;
    }
    fs::path best;
    int best_score = 0;
    for (const fs::path& image : nearby_images()) {
        const int score = std::max(likeness(spellings[0], image), likeness(spellings[1], image));
        if (score > best_score) best = image;
        best_score = std::max(best_score, score);
    }
    std::error_code ignored;
    if (best.empty() && fs::is_regular_file(folder_ / spellings[0], ignored)) return folder_ / spellings[0];
    return best;
}

}  // namespace sinew
