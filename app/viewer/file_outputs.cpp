// The part of Files that bakes and exports.

#include <fmt/core.h>

#include "app/viewer/files.h"
#include "app/viewer/ui/widgets.h"
#include "compress/compress.h"
#include "export/export_glb.h"
#include "import/text.h"
#include "project/bake.h"
#include "project/queries.h"

#include "sinew/files.h"

namespace sinew::viewer {

void Files::browse_to_write(const char* title, const char* ending, const Writer& writer) {
    const std::string name = suggested_stem(bench_->project()) + ending;
    const auto lists = [ending](const std::filesystem::path& path) {
        return lower_case(path.extension().string()) == ending;
    };
    const auto start = [this, writer](const Paths& chosen) {
        bench_->editor.apply();
        const std::filesystem::path& path = chosen.front();
        if (!bench_->editor.fault().empty())
            return shell_.notify("Not written: " + bench_->editor.fault(), Severity::error);
        for (const std::filesystem::path& source : source_files(bench_->project())) {
            std::error_code ignored;
            if (std::filesystem::equivalent(source, path, ignored))
                return shell_.notify(path.string() + ": it is a source, and would be overwritten", Severity::error);
        }
        writes_.emplace_back([writer, path, kept = bench_->editor.project()](Progress& progress) {
            return writer(*kept, path, progress);
        });
    };
    shell_.browser.emplace(FileBrowser::Request{title, bench_->home_folder() / name, ending, lists, start});
}

void Files::browse_to_bake() {
    browse_to_write(
        "Bake", ".sinew", [](const Project& project, const std::filesystem::path& path, Progress& progress) {
            const std::size_t bytes =
                bake_project(project, path, default_precision,
                             [&progress](float done, const std::string& clip) { progress.set(done, clip); });
            return fmt::format("Baked {}: {}, with {}", path.string(), ui::bytes_text(bytes),
                               counted(project.character.description().clips.size(), "clip"));
        });
}

void Files::browse_to_export() {
    browse_to_write("Export", ".glb", [](const Project& project, const std::filesystem::path& path, Progress&) {
        write_file_atomically(path, to_glb(project));
        std::string told = "Exported " + path.string();
        for (const std::string& sentence : left_out_of_glb(project)) told.append("; ").append(sentence);
        return told;
    });
}

std::optional<float> Files::writing_progress() const {
    return writes_.empty() ? std::nullopt : std::optional(writes_.front().progress().done);
}

void Files::finish_writing() {
    if (writes_.empty() || !writes_.front().is_done()) return;
    shell_.attempt([this] { shell_.notify(writes_.front().take()); });
    writes_.pop_front();
}

}  // namespace sinew::viewer
