#pragma once

#include <functional>
#include <list>
#include <memory>

#include "app/viewer/editing/file_watcher.h"
#include "app/viewer/editing/recovery.h"
#include "app/viewer/job.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {

/// Opens, saves and reloads the character, and sees to it that no edit is lost on the way.
class Files {
public:
    using Paths = std::vector<std::filesystem::path>;

    /// Starts loading at once.
    Files(Shell& shell, const Paths& inputs, const OpenOptions& options, const SceneEntry& scene,
          const SceneOptions& scene_options);

    /// Null until the first character has loaded. Loading another replaces it, but only within `update`.
    [[nodiscard]] Workbench* bench() const noexcept { return bench_.get(); }

    /// Counts the characters that have been opened.
    [[nodiscard]] int generation() const noexcept { return generation_; }

    /// Call between frames. Throws what the first load threw; later failures become notices.
    /// While the user `is_dragging`, no reload starts.
    void update(double seconds, bool is_dragging = false);

    /// Gives the first load a moment to fail in.
    void throw_if_first_load_fails(double seconds);

    // Those that would drop unsaved edits ask first.
    void open(const Paths& inputs);
    void browse_to_open();
    void browse_to_add_clips();
    void save(const std::function<void()>& then = {});
    void save_as(const std::function<void()>& then = {});
    void quit();

    /// A panorama lights the scene, and anything else is opened.
    void take_dropped(Paths paths);
    /// Both write in the background.
    void browse_to_bake();
    void browse_to_export();

    [[nodiscard]] bool has_quit() const noexcept { return has_quit_; }
    [[nodiscard]] std::optional<Progress::Report> progress() const;
    void cancel_loading();
    /// How much of a bake or an export is done, if one is under way.
    [[nodiscard]] std::optional<float> writing_progress() const;

    void draw_dialogs();

private:
    /// Gives what to tell the user.
    using Writer = std::function<std::string(const Project&, const std::filesystem::path&, Progress&)>;
    using Loader = std::function<Project(const OpenOptions&)>;

    struct Load {
        Load(const Loader& loader, const OpenOptions& options, std::function<void(Project)> done);

        Job<Project> job;
        std::function<void(Project)> then;
    };

    void load(const Loader& loader, std::function<void(Project)> then, const OpenOptions& options = {});
    void load_edit(const SlowEdit& edit, const std::function<void()>& then = {});
    void finish_loads();
    void adopt(const Project& project);
    void watch();
    void reload_if_changed();
    void keep_edits();
    void restore(const LostEdits& edits);
    void unless_unsaved(std::function<void()> action);
    void write(const std::filesystem::path& path, const std::function<void()>& then);
    void browse_to_write(const char* title, const char* ending, const Writer& writer);
    void finish_writing();

    void draw_unsaved_dialog();
    void draw_recovery_dialog();

    Shell& shell_;
    const SceneEntry& first_scene_;
    SceneOptions scene_options_;
    std::unique_ptr<Workbench> bench_;
    int generation_ = 0;
    std::list<Load> loads_;  ///< All but the last are cancelled, and wait to be collected.

    std::list<Job<std::string>> writes_;

    std::filesystem::file_time_type load_started_;
    FileWatcher file_watcher_;
    FileWatcher source_watcher_;
    bool sources_are_stale_ = false;  ///< They changed, and no reload has gone through since.
    bool file_is_stale_ = false;
    double since_watching_ = 0.0;

    Recovery recovery_;
    std::vector<LostEdits> lost_;
    int kept_revision_ = 0;

    std::function<void()> after_asking_;
    bool has_quit_ = false;
};

}  // namespace sinew::viewer
