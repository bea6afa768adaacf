#pragma once

#include <optional>
#include <string>

#include "app/scene/recording/player.h"
#include "app/viewer/editing/editor.h"
#include "app/viewer/editing/graph_edits.h"
#include "app/viewer/shell.h"

namespace sinew::viewer {

/// What the user has picked. Any of it may have gone from the document since; the workbench's accessors check.
struct Selection {
    std::string clip;
    NodePath machine;  ///< The one that the graph panels show.
    std::optional<NodePath> node;
    int transition = -1;  ///< Of `machine`.
};

/// One open character: its document, the scene that plays it, and how it is being looked at.
class Workbench {
public:
    /// Throws Error if the rig cannot do the scene.
    Workbench(Shell& owner, Project project, const SceneEntry& scene, const SceneOptions& options);

    [[nodiscard]] const Project& project() const noexcept { return *editor.project(); }
    [[nodiscard]] const CharacterFile& document() const noexcept { return editor.document(); }
    [[nodiscard]] const Description& description() const noexcept { return project().character.description(); }

    /// Where file dialogs start.
    [[nodiscard]] std::filesystem::path home_folder() const;

    /// The first actor at the current frame. It lasts until the player is next changed.
    [[nodiscard]] const Actor& actor() const noexcept { return player.scene().actors().front(); }

    /// Whether a preview or manual weights play in place of the graph.
    [[nodiscard]] bool sets_graph_aside() const { return !input.clip.empty() || variant_for(input).is_manual; }

    // Each is null if nothing of the kind is selected.
    [[nodiscard]] NodeSpec* selected_machine();
    [[nodiscard]] NodeSpec* selected_node();
    [[nodiscard]] TransitionSpec* selected_transition();

    void inspect_node(NodePath path);
    void inspect_transition(int transition);
    void reset_camera();
    void show(const char* panel);
    void notify(std::string text, Severity severity = Severity::notice);

    /// Throws Error, changing nothing, if the rig cannot do the scene.
    void change_scene(const SceneEntry& scene);

    /// Hands the latest edit to the scene, and lets `seconds` of real time pass. Returns whether it played live.
    bool advance(double seconds);

    /// Pauses, and moves one frame. Forwards from the last frame it plays live, on the next `advance`.
    /// While a clip is held, it moves by one of that clip's frames.
    void step_frame(bool forwards);
    void rewind_to(long frame);
    void go_live();

    /// Plays the input again from the current frame, over and over, beside a ghost of the old result.
    void replay_against_ghost();

    /// Plays one clip in place of the graph, or holds it at `time`.
    void preview(const std::string& clip, std::optional<float> time = std::nullopt);

    /// Overrides a parameter, a weight or a morph.
    void hold(const std::string& name, float value);

    /// Ends a preview, manual weights and held parameters, so that the keys are in charge again.
    void hand_back_control();

    /// A movement key went down: play goes on from this frame, with the keys in charge of the speed.
    void take_the_wheel();

    Shell& shell;
    Editor editor;
    Player player;
    Input input;
    Look look;
    glm::vec3 pan{0.0f};  ///< Moves the camera off what it follows.
    Selection selection;
    bool is_paused = false;
    float time_scale = 1.0f;

private:
    void bind_edits();
    void end_variants();
    void play_live(double seconds);

    std::shared_ptr<const Project> bound_;
    long replay_start_ = 0;
    double forced_step_ = 0.0;
};

/// The colour that stands for a clip wherever weights are drawn, as an index for `colour::series`.
[[nodiscard]] int clip_colour(const Workbench& bench, const std::string& clip);

}  // namespace sinew::viewer
