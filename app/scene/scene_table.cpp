#include "app/scene/scene_table.h"

#include <array>

#include "app/scene/scene.h"
#include "sinew/names.h"

namespace sinew {
namespace {

constexpr std::array<SceneEntry, 16> table{{
    {"locomotion", "Locomotion", "Hold W, add Shift, and let go mid-stride.", scenes::locomotion},
    {"lessons", "Three ways to blend", "Drag the mix between walk and run, and watch the feet.", scenes::lessons},
    {"strafe", "Strafing", "Circle the target with WASD, or drag it. Hold Q to turn and go.", scenes::strafe},
    {"layers", "Layers", "Wave with E or aim with F while you walk, and drag the target.", scenes::layers},
    {"jump", "Jumps and transitions", "Tap J, C or W: one input, through each kind of transition.", scenes::jump},
    {"matching", "Motion matching", "Steer both with WASD: one plays takes, and the other loops.", scenes::matching},
    {"springs", "Springs", "Watch hair and cloth swing through a run, a reversal and a stop.", scenes::springs},
    {"cinematic", "Cinematic", "Press E when the prompt shows to change the ending.", scenes::cinematic},
    {"retarget", "Retargeting", "Pick a clip and watch each body take its own stride.", scenes::retarget},
    {"terrain", "Terrain", "Walk up the slope and the stairs, and stop with a foot on each of two steps.",
     scenes::terrain},
    {"reach", "Reach and look", "Drag the targets, and move the prop between attach points.", scenes::reach},
    {"handshake", "Handshake", "Start the two from anywhere: their hands still meet.", scenes::handshake},
    {"cover", "Cover", "Run at the wall from any angle.", scenes::cover},
    {"ragdoll", "Ragdoll", "Shove the character gently, then hard, and watch it get up.", scenes::ragdoll},
    {"crowd", "Crowd", "Zoom out: far members are evaluated less often and drawn more simply.", scenes::crowd},
    {"kinds", "Kinds of animation", "Compare one walk five ways, and what each costs in memory.", scenes::kinds},
}};

}  // namespace

struct SceneAccess {
    static void bind(Scene& scene, std::shared_ptr<const Project> project) { scene.bind(std::move(project)); }
};

std::span<const SceneEntry> scene_table() noexcept {
    return table;
}

const SceneEntry& find_scene(std::string_view name, const SceneOptions& options) {
    if (name.empty()) name = options.crowd > 0 ? "crowd" : table.front().name;
    std::vector<std::string> names;
    for (const SceneEntry& entry : table) {
        if (entry.name == name) return entry;
        names.emplace_back(entry.name);
    }
    throw Error(unknown_name("scene", name, names));
}

std::unique_ptr<Scene> open_scene(const SceneEntry& entry, std::shared_ptr<const Project> project,
                                  const SceneOptions& options) {
    try {
        return open_scene(entry.make(options), std::move(project));
    } catch (const MachineError&) {
        throw;
    } catch (const Error& error) {
        throw Error(std::string("scene ") + entry.name + ": " + error.what());
    }
}

std::unique_ptr<Scene> open_scene(std::unique_ptr<Scene> scene, std::shared_ptr<const Project> project) {
    SceneAccess::bind(*scene, std::move(project));
    return scene;
}

}  // namespace sinew
