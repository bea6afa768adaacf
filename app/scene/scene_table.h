#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace sinew {

class Scene;
struct Project;

struct SceneOptions {
    int crowd = 0;  ///< Members; 0 leaves it to the scene.
};

struct SceneEntry {
    const char* name;
    const char* title;
    const char* advice;  ///< One line saying what to try.
    std::unique_ptr<Scene> (*make)(const SceneOptions& options);
};

/// The default comes first.
[[nodiscard]] std::span<const SceneEntry> scene_table() noexcept;

/// An empty name gives the default, or the crowd if `options` asks for one.
/// Throws Error, naming the nearest scene, if there is none.
[[nodiscard]] const SceneEntry& find_scene(std::string_view name, const SceneOptions& options = {});

/// A scene at time 0, ready to draw. Throws Error if the project's rig cannot do it.
[[nodiscard]] std::unique_ptr<Scene> open_scene(const SceneEntry& entry, std::shared_ptr<const Project> project,
                                                const SceneOptions& options = {});

/// Starts a scene that is not in the table.
[[nodiscard]] std::unique_ptr<Scene> open_scene(std::unique_ptr<Scene> scene, std::shared_ptr<const Project> project);

/// Each is in the file of its name under scenes/, and only constructs: `open_scene` sets the scene up.
namespace scenes {
std::unique_ptr<Scene> locomotion(const SceneOptions& options);
std::unique_ptr<Scene> lessons(const SceneOptions& options);
std::unique_ptr<Scene> strafe(const SceneOptions& options);
std::unique_ptr<Scene> layers(const SceneOptions& options);
std::unique_ptr<Scene> jump(const SceneOptions& options);
std::unique_ptr<Scene> matching(const SceneOptions& options);
std::unique_ptr<Scene> springs(const SceneOptions& options);
std::unique_ptr<Scene> cinematic(const SceneOptions& options);
std::unique_ptr<Scene> retarget(const SceneOptions& options);
std::unique_ptr<Scene> terrain(const SceneOptions& options);
std::unique_ptr<Scene> reach(const SceneOptions& options);
std::unique_ptr<Scene> handshake(const SceneOptions& options);
std::unique_ptr<Scene> cover(const SceneOptions& options);
std::unique_ptr<Scene> ragdoll(const SceneOptions& options);
std::unique_ptr<Scene> crowd(const SceneOptions& options);
std::unique_ptr<Scene> kinds(const SceneOptions& options);
}  // namespace scenes

}  // namespace sinew
