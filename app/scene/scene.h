#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/scene/actor.h"
#include "app/scene/controls.h"
#include "app/scene/follow_camera.h"
#include "app/scene/input.h"
#include "app/scene/variant.h"
#include "sinew/inspect.h"

namespace sinew {

class Ground;
struct DrawList;
struct Project;

/// Seconds that the last step spent in each stage.
struct FrameTimes {
    double update = 0.0;
    StageTimes evaluate;
    double total = 0.0;  ///< The whole step, controllers and physics included.
};

/// Characters, their controllers and their world, with no window. The viewer, `play` and the tests all drive this.
///
/// A scene's whole state is in its members, and it reads no clock and no unseeded randomness: a clone given the same
/// inputs goes on exactly as the original does. To write one, derive from `SceneOf`; scenes/locomotion.cpp is the
/// model.
class Scene {
public:
    virtual ~Scene();
    Scene& operator=(const Scene&) = delete;

    [[nodiscard]] virtual std::unique_ptr<Scene> clone() const = 0;

    /// A copy that plays a rebuilt project from the same state. Throws Error if the project cannot do this scene.
    [[nodiscard]] std::unique_ptr<Scene> rebound(std::shared_ptr<const Project> project) const;

    /// `seconds` may be 0, to show a change of input while paused.
    void step(const Input& input, double seconds);

    /// Sets the list's camera, and adds the actors, the handles and the scenery.
    /// The visible actors' figures come first, in order. Draw the list before this scene is next changed.
    void draw(DrawList& list, const Orbit& orbit, float aspect) const;

    [[nodiscard]] virtual Camera camera(const Orbit& orbit, float aspect) const;
    [[nodiscard]] virtual Orbit first_orbit() const { return {}; }

    [[nodiscard]] const std::shared_ptr<const Project>& project() const noexcept { return project_; }
    [[nodiscard]] double time() const noexcept { return time_; }
    [[nodiscard]] const FrameTimes& times() const noexcept { return times_; }

    /// There is at least one. The first is the one that is traced, inspected and previewed.
    [[nodiscard]] std::span<const Actor> actors() const noexcept { return actors_; }

    /// Null for a level floor.
    [[nodiscard]] virtual const Ground* ground() const noexcept { return nullptr; }

    [[nodiscard]] std::span<const Control> controls() const noexcept { return controls_; }
    [[nodiscard]] std::span<const Handle> handles() const noexcept { return handles_; }
    [[nodiscard]] virtual std::vector<Readout> readouts() const { return {}; }

    /// The scene's own, then its buttons' keys and the graph parameters' keys.
    [[nodiscard]] std::vector<KeyHint> key_hints() const;

    /// Every name that `Input::values` can usefully hold.
    [[nodiscard]] std::vector<std::string> value_names() const;

    /// Roughly what a clone holds, which decides how often the recorder makes one.
    [[nodiscard]] virtual std::size_t size_in_bytes() const noexcept;

protected:
    Scene();
    Scene(const Scene& other);

    /// Spawns the actors and adds the controls. It runs at the start and again for each rebuilt project, when it should
    /// keep what has been played. Throws Error, saying what the rig lacks, if it cannot do this scene.
    virtual void set_up(const Project& project) = 0;

    /// Controllers set parameters and headings here. Held parameters are then laid over the first actor's.
    virtual void steer(const Input& input, float seconds) = 0;

    /// By default: `update` every actor, then `evaluate` every actor. Override it to act between or after those.
    virtual void animate(double seconds);

    /// Shapes, labels, decals and crowds. The list's camera is set.
    virtual void draw_scenery(DrawList& list, float aspect) const;

    /// By default, the first actor.
    [[nodiscard]] virtual Subject subject() const;
    [[nodiscard]] virtual std::vector<KeyHint> own_keys() const { return {}; }

    /// Makes actor `index`, the next one, at `start`; if it exists, moves it to `character` where it is.
    /// References to actors last until the next one is made.
    Actor& spawn(std::size_t index, const Character& character, const Placement& start = {});
    [[nodiscard]] Actor& actor(std::size_t index = 0) noexcept { return actors_[index]; }
    [[nodiscard]] const Actor& actor(std::size_t index = 0) const noexcept { return actors_[index]; }

    /// Puts an actor back in its graph's first state, at `start`.
    void restart(Actor& actor, const Placement& start);

    /// Advances the graph, and stands the actor on the `ground`, if there is one.
    void update(Actor& actor, double seconds);
    void evaluate(Actor& actor);

    /// Adding one that exists keeps its value, or its position.
    void add_control(Control control);
    void add_handle(Handle handle);

    // The name must be one that was added.
    [[nodiscard]] float value(std::string_view control) const;
    [[nodiscard]] bool pressed(std::string_view button) const;
    [[nodiscard]] Handle& handle(std::string_view name);

    /// Whether a key or a chord went down on this step.
    [[nodiscard]] bool struck(std::string_view chord) const;

    /// Frames all the visible actors.
    [[nodiscard]] Subject all_actors() const;

    FrameTimes times_;

private:
    friend struct SceneAccess;

    void bind(std::shared_ptr<const Project> project);
    void read_controls();
    void hold_parameters();
    void play_variants(bool is_respawned);

    std::shared_ptr<const Project> project_;
    std::vector<Actor> actors_;
    std::vector<Control> controls_;
    std::vector<Handle> handles_;
    Input input_;
    Input last_input_;
    Variant variant_;
    FollowCamera follow_;
    Subject figure_;  ///< The first actor's size, in its model space.
    double time_ = 0.0;
};

/// Gives a scene its `clone`, from its copy constructor.
template <class Derived>
class SceneOf : public Scene {
public:
    [[nodiscard]] std::unique_ptr<Scene> clone() const final {
        return std::make_unique<Derived>(static_cast<const Derived&>(*this));
    }
};

}  // namespace sinew
