#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace sinew::viewer {

/// A dialog that picks files or a folder to open, or a file to write.
class FileBrowser {
public:
    using Paths = std::vector<std::filesystem::path>;

    struct Request {
        const char* title = "Open";
        std::filesystem::path start;  ///< A folder, or the file to suggest.
        std::string ending;           ///< Set when writing: it is added to a name that has no such extension.
        std::function<bool(const std::filesystem::path&)> lists;  ///< Which files to show.
        std::function<void(const Paths&)> chosen;
    };

    explicit FileBrowser(Request request);

    /// Returns false once the user has chosen or cancelled.
    bool draw();

    /// Tells the requester, if the user chose. It may ask for another browser.
    void finish() const;

private:
    struct Entry {
        std::string name;
        bool is_folder = false;
        std::string size;
    };

    [[nodiscard]] bool is_writing() const { return !request_.ending.empty(); }

    void enter(const std::filesystem::path& folder);
    void draw_folder_bar();
    void draw_entry(const Entry& entry);
    void draw_footer();
    void accept();

    Request request_;
    std::filesystem::path folder_;
    std::filesystem::path next_folder_;
    std::vector<Entry> entries_;
    std::set<std::string> selected_;
    std::string name_;
    std::string complaint_;
    std::filesystem::path may_replace_;  ///< The file that the user has been warned about.
    Paths chosen_;
    bool is_open_ = true;
    bool wants_focus_ = true;
};

}  // namespace sinew::viewer
