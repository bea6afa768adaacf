#include "app/viewer/files.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "anim/platform/folders.h"
#include "import/text.h"
#include "project/file/syntax.h"
#include "project/queries.h"
#include "project/source_paths.h"
#include "renderer/environment.h"
#include "sinew/project.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_between_looks = 0.25;

bool is_openable(const fs::path& path) {
    return is_model_file(path) || names_character_file(path) || is_pack(path);
}

/// Opening a folder sets it up afresh, which would look as if the edits saved there had been lost.
fs::path character_file_in_folder(const Project& project) {
    if (!project.path.empty() || project.resolved.sources.size() != 1) return {};
    std::error_code error;
    for (fs::directory_iterator entry(source_paths(project.resolved, {}).front(), error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        if (entry->path().string().ends_with(".sinew.json")) return entry->path();
    }
    return {};
}

/// A bad file in a folder is skipped. But one that loaded before is likely half written, and the old copy is better.
void refuse_damaged_sources(const Project& old, const Project& reloaded) {
    if (!old.sources || !reloaded.sources) return;
    const auto has_loaded = [](const Project& project, const fs::path& file) {
        return std::ranges::any_of(project.sources->files, [&](const fs::path& other) {
            std::error_code ignored;
            return fs::equivalent(file, other, ignored);
        });
    };
    for (const Problem& problem : reloaded.sources->problems) {
        if (problem.severity == Severity::error && has_loaded(old, problem.file) &&
            !has_loaded(reloaded, problem.file)) {
            throw Error(fmt::format("{}: {}", problem.file, problem.message));
        }
    }
}

}  // namespace

Files::Load::Load(const Loader& loader, const OpenOptions& options, std::function<void(Project)> done)
    : job([loader, own = options](Progress& progress) mutable {
          own.progress = [&](float share, const std::string& file) { progress.set(share, file); };
          own.cancel = &progress.cancelled;
          return loader(own);
      }),
      then(std::move(done)) {}

Files::Files(Shell& shell, const Paths& inputs, const OpenOptions& options, const SceneEntry& scene,
             const SceneOptions& scene_options)
    : shell_(shell), first_scene_(scene), scene_options_(scene_options), recovery_(state_folder() / "recovery") {
    load([inputs](const OpenOptions& own) { return open_project(inputs, own); },
         [this](const Project& project) {
             adopt(project);
             // This character's own lost edits are offered first.
             const Paths opened = inputs_of(bench_->project().path, bench_->document());
             lost_ = recovery_.find_lost();
             std::stable_partition(lost_.begin(), lost_.end(), [&](const LostEdits& edits) {
                 return inputs_of(edits.character_file, edits.document) == opened;
             });
         },
         options);
}

void Files::load(const Loader& loader, std::function<void(Project)> then, const OpenOptions& options) {
    cancel_loading();
    load_started_ = fs::file_time_type::clock::now();
    loads_.emplace_back(loader, options, std::move(then));
}

void Files::cancel_loading() {
    for (Load& other : loads_) other.job.cancel();
}

std::optional<Progress::Report> Files::progress() const {
    if (loads_.empty() || loads_.back().job.is_cancelled()) return std::nullopt;
    return loads_.back().job.progress();
}

void Files::throw_if_first_load_fails(double seconds) {
    if (loads_.front().job.is_done(seconds)) std::ignore = loads_.front().job.take();
}

void Files::update(double seconds, bool is_dragging) {
    finish_loads();
    finish_writing();
    if (!bench_ || is_dragging) return;
    if (const auto edit = std::exchange(shell_.wanted_edit, {})) load_edit(*edit);
    keep_edits();
    since_watching_ += seconds;
    if (since_watching_ < seconds_between_looks || progress()) return;
    since_watching_ = 0.0;
    reload_if_changed();
}

void Files::finish_loads() {
    loads_.remove_if([](const Load& old) { return old.job.is_cancelled() && old.job.is_done(); });
    if (!progress() || !loads_.back().job.is_done()) return;
    std::list<Load> finished;
    finished.splice(finished.end(), loads_, std::prev(loads_.end()));
    const auto take = [&] {
        Project project = finished.front().job.take();
        shell_.clear_errors();
        finished.front().then(std::move(project));
    };
    if (!bench_) return take();
    shell_.attempt(take);
}

void Files::adopt(const Project& project) {
    std::unique_ptr<Workbench> opened;
    const SceneEntry& scene = bench_ ? bench_->player.entry() : first_scene_;
    try {
        opened = std::make_unique<Workbench>(shell_, project, scene, scene_options_);
    } catch (const Error& error) {
        if (!bench_) throw;
        opened = std::make_unique<Workbench>(shell_, project, scene_table().front(), SceneOptions{});
        shell_.notify(error.what(), Severity::warning);
    }
    if (bench_) opened->look.view = bench_->look.view;
    if (bench_) opened->look.environment = bench_->look.environment;
    bench_ = std::move(opened);
    ++generation_;
    kept_revision_ = 0;
    shell_.preferences.add_recent(inputs_of(project.path, project.resolved));
    watch();

    if (const fs::path saved = character_file_in_folder(project); !saved.empty()) {
        shell_.notify(
            fmt::format("This folder was set up afresh. For your saved edits, open {}.", saved.filename().string()),
            Severity::warning);
    }
    if (project.sources && !project.sources->other_models.empty()) bench_->show("Set-up");
    const std::size_t faults = fault_count(project);
    if (faults > 0) shell_.notify(counted(faults, "problem") + " while loading: see Problems.", Severity::warning);
}

void Files::watch() {
    const Project& project = bench_->project();
    file_watcher_.watch(project.path.empty() ? Paths{} : Paths{project.path});
    source_watcher_.watch(source_files(project));
    file_watcher_.report_saves_since(load_started_);
    sources_are_stale_ = file_is_stale_ = false;
}

void Files::reload_if_changed() {
    const bool file_changed = file_watcher_.poll();
    const bool sources_changed = source_watcher_.poll();
    if (!file_changed && !sources_changed) return;
    file_is_stale_ |= file_changed;
    sources_are_stale_ |= sources_changed;
    load(
        [old = bench_->editor.project(), sources = sources_are_stale_](const OpenOptions& options) {
            Project project = reload(*old, sources, options);
            refuse_damaged_sources(*old, project);
            return project;
        },
        [this](Project project) {
            const bool replaces_edits = file_is_stale_ && bench_->editor.is_unsaved();
            const bool has_other_sources = source_files(project) != source_files(bench_->project());
            bench_->editor.take_reloaded(std::move(project), file_is_stale_);
            // Otherwise the watchers are left alone, to catch what was saved during the load.
            if (has_other_sources) source_watcher_.watch(source_files(bench_->project()));
            sources_are_stale_ = file_is_stale_ = false;
            shell_.notify(replaces_edits ? "Reloaded from disk. Ctrl+Z brings back your edits." : "Reloaded.");
        });
}

void Files::keep_edits() {
    const Editor& editor = bench_->editor;
    if (has_quit_ || std::exchange(kept_revision_, editor.revision()) == editor.revision()) return;
    if (!editor.is_unsaved()) return recovery_.clear();
    try {
        recovery_.keep(editor.project()->path, editor.authored());
    } catch (const Error& error) {
        shell_.notify(fmt::format("These edits would not outlive a crash: {}", error.what()), Severity::warning);
    }
}

void Files::restore(const LostEdits& edits) {
    const Paths inputs = inputs_of(edits.character_file, edits.document);
    const auto put_back = [this, edits] {
        bench_->editor.replace(edits.document, "restore edits");
        // The old record goes only once the edits are safe in this viewer's own.
        if (bench_->editor.is_unsaved()) recovery_.keep(bench_->project().path, bench_->editor.authored());
        Recovery::discard(edits);
    };
    if (inputs == inputs_of(bench_->project().path, bench_->document())) {
        shell_.attempt(put_back);
        return;
    }
    load([inputs](const OpenOptions& options) { return open_project(inputs, options); },
         [this, put_back](const Project& project) {
             adopt(project);
             put_back();
         });
}

void Files::unless_unsaved(std::function<void()> action) {
    if (bench_) bench_->editor.apply();
    if (!bench_ || !bench_->editor.is_unsaved()) return action();
    after_asking_ = std::move(action);
}

void Files::open(const Paths& inputs) {
    unless_unsaved([this, inputs] {
        load([inputs](const OpenOptions& options) { return open_project(inputs, options); },
             [this, inputs, before = bench_->document()](const Project& project) {
                 if (bench_->editor.is_unsaved() && bench_->document() != before)
                     return open(inputs);  // Edited meanwhile.
                 adopt(project);
                 if (!bench_->description().model->meshes.empty()) return;
                 shell_.notify(
                     "These files have no mesh. To play them on a character, open it and choose File > Add clips.");
             });
    });
}

void Files::quit() {
    unless_unsaved([this] {
        recovery_.clear();
        has_quit_ = true;
    });
}

void Files::take_dropped(Paths paths) {
    for (const fs::path& path : paths) {
        if (is_environment_file(path)) shell_.attempt([&] { bench_->look.environment = load_environment(path); });
    }
    std::erase_if(paths, is_environment_file);
    if (!paths.empty()) open(paths);
}

void Files::browse_to_open() {
    shell_.browser.emplace(FileBrowser::Request{"Open", bench_->home_folder(), "", is_openable,
                                                [this](const Paths& inputs) { open(inputs); }});
}

void Files::load_edit(const SlowEdit& edit, const std::function<void()>& then) {
    load([old = bench_->editor.project(), edit](const OpenOptions&) { return rebuild(*old, edit.authored); },
         [this, what = edit.what, then](Project project) {
             bench_->editor.take_edited(std::move(project), what);
             source_watcher_.watch(source_files(bench_->project()));
             if (then) then();
         });
}

void Files::browse_to_add_clips() {
    const auto add = [this](const Paths& paths) {
        load_edit({with_sources_added(bench_->project(), paths), "add clips"}, [this] { bench_->show("Clips"); });
    };
    shell_.browser.emplace(FileBrowser::Request{"Add clips", bench_->home_folder(), "", is_model_file, add});
}

void Files::save(const std::function<void()>& then) {
    const fs::path path = bench_->project().path;
    if (!names_character_file(path)) return save_as(then);
    std::error_code ignored;
    if (!fs::exists(path, ignored) || (!file_is_stale_ && !file_watcher_.has_changed())) return write(path, then);
    // The file holds work that is not in the editor, so ask before replacing it.
    shell_.notify(path.filename().string() + " was changed by another program.", Severity::warning);
    save_as(then);
}

void Files::save_as(const std::function<void()>& then) {
    const Project& project = bench_->project();
    if (!project.sources)
        return shell_.notify("A pack cannot be saved. Open the files that it was baked from.", Severity::warning);
    const std::string name =
        names_character_file(project.path) ? display_name(project) : suggested_stem(project) + ".sinew.json";
    shell_.browser.emplace(FileBrowser::Request{"Save as", bench_->home_folder() / name, ".sinew.json",
                                                names_character_file,
                                                [this, then](const Paths& chosen) { write(chosen.front(), then); }});
}

void Files::write(const fs::path& path, const std::function<void()>& then) {
    if (!shell_.attempt([&] { bench_->editor.save(path); })) return;
    file_watcher_.watch({path});
    file_is_stale_ = false;
    shell_.preferences.add_recent({fs::absolute(path)});
    shell_.clear_errors();
    shell_.notify("Saved " + path.string());
    if (then) then();
}

}  // namespace sinew::viewer
