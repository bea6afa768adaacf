#pragma once

#include <string>
#include <vector>

#include "app/commands/commands.h"
#include "app/scene/recording/player.h"

// The flags that the viewer and `play` share. Bad syntax is a UsageError; a name that the rig lacks is an Error.
namespace sinew::commands {

/// Checks all that can be checked before anything is loaded, and gives the scene that was asked for.
const SceneEntry& chosen_scene(const SceneFlags& flags);

/// From --camera, --view, --joint, --dual-quaternions, --environment, and --set for footprints, trails and onion_skins.
[[nodiscard]] Look chosen_look(const SceneFlags& flags, const Scene& scene);

/// What --set holds, and from when.
class SettingScript {
public:
    SettingScript(const SceneFlags& flags, const Scene& scene);

    /// Call before each step. Each setting is written once, so the user may change it afterwards.
    void apply(Input& input, double time);

private:
    struct Entry {
        double time;
        std::string name;
        float value;
        bool fires;
    };

    std::vector<Entry> entries_;
    std::size_t next_ = 0;
};

/// What --keys holds, and when.
class KeyScript {
public:
    explicit KeyScript(const std::string& script);

    /// Replaces the input's keys.
    void apply(Input& input, double time) const;

private:
    struct Hold {
        decltype(Input::keys) keys;
        double from;
        double until;
    };

    std::vector<Hold> holds_;
};

}  // namespace sinew::commands
