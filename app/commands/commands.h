#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sinew/error.h"

// Each command returns the exit code or throws. A UsageError exits 2, a MachineError 3, and any other Error 1.
namespace sinew::commands {

class UsageError : public Error {
public:
    using Error::Error;
};

/// The flags of every command that takes inputs. An empty string was not given.
struct InputFlags {
    std::vector<std::filesystem::path> paths;
    std::string idle;
    std::string walk;
    std::string run;
    std::string up;              ///< x, y, z, -x, -y or -z.
    std::optional<double> unit;  ///< Metres.
    bool left_handed = false;
    std::vector<std::string> model;
};

/// The flags that the viewer and `play` share.
struct SceneFlags {
    std::string scene;
    int crowd = 0;
    std::vector<std::string> settings;  ///< NAME=VALUE[@T].
    std::string view = "shaded";        ///< shaded, wireframe, overlay, skeleton or weights.
    std::string joint;                  ///< For the weights view.
    std::string camera;                 ///< YAW,PITCH[,ZOOM] in degrees from the front.
    bool dual_quaternions = false;
    std::filesystem::path environment;
    int width = 1280;
    int height = 720;
    std::filesystem::path trace;
};

struct PoseFlags {
    std::string clip;
    double time = 0.0;
    bool vertices = false;
    bool gpu = false;
};

struct PlayFlags {
    std::optional<double> seconds;
    double fps = 60.0;
    std::string keys;
    std::string clip;
    std::filesystem::path screenshot;
    std::filesystem::path video;
    std::filesystem::path record;
    std::filesystem::path replay;
    std::optional<double> most_slide;
    std::optional<double> most_jolt;
};

struct SheetFlags {
    std::string clip;
    int frames = 8;
    bool sprites = false;
    std::filesystem::path output;
};

int view(const InputFlags& inputs, const SceneFlags& scene, std::optional<double> seconds_to_measure);
int info(const InputFlags& inputs, bool json);
int pose(const InputFlags& inputs, const PoseFlags& flags);
int play(const InputFlags& inputs, const SceneFlags& scene, const PlayFlags& flags);
int scenes();
int check(const InputFlags& inputs, bool json);
int init(const InputFlags& inputs, const std::filesystem::path& output);
int schema();
int bake(const InputFlags& inputs, const std::filesystem::path& output, double precision);
int export_glb(const InputFlags& inputs, const std::filesystem::path& output);
int sheet(const InputFlags& inputs, const SheetFlags& flags);

}  // namespace sinew::commands
