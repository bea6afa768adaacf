#include "app/commands/video_file.h"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "app/commands/commands.h"
#include "import/text.h"
#include "renderer/image.h"

namespace sinew::commands {
namespace {

bool has_ending(const std::filesystem::path& path, std::string_view ending) {
    return lower_case(path.extension().string()) == ending;
}

std::vector<std::string> encoding_for(const std::filesystem::path& path) {
    if (has_ending(path, ".gif")) {
        return {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", "-f", "gif"};
    }
    // Players expect 4:2:0 colour, which needs an even size.
    return {"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"};
}

}  // namespace

void VideoFile::check_name(const std::filesystem::path& path) {
    if (has_ending(path, ".gif") || has_ending(path, ".mp4")) return;
    throw UsageError(fmt::format("--video {}: the name must end in .gif or .mp4", path.string()));
}

VideoFile::VideoFile(std::filesystem::path path, int width, int height, double fps)
    : path_(std::move(path)),
      draft_(fmt::format("{}.{:08x}.part", path_.string(), std::random_device{}())),
      fps_(std::min(fps, has_ending(path_, ".gif") ? 30.0 : 60.0)) {
    std::vector<std::string> arguments{"ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgba"};
    arguments.insert(arguments.end(),
                     {"-s", fmt::format("{}x{}", width, height), "-r", fmt::format("{}", fps_), "-i", "-"});
    for (std::string& argument : encoding_for(path_)) arguments.push_back(std::move(argument));
    arguments.push_back("file:" + draft_.string());  // So that no name reads as an option or a protocol.
    try {
        ffmpeg_.emplace(arguments);
    } catch (const MachineError& error) {
        throw MachineError(fmt::format("{}. --video needs it: on Debian, `sudo apt install ffmpeg`", error.what()));
    }
}

VideoFile::~VideoFile() {
    ffmpeg_.reset();
    std::error_code ignored;
    std::filesystem::remove(draft_, ignored);
}

bool VideoFile::wants_frame(double time) const noexcept {
    return static_cast<double>(frames_ + 1) <= time * fps_ + 1e-6;
}

void VideoFile::add(const Image& frame) {
    ffmpeg_->write(std::as_bytes(std::span(frame.pixels)));
    ++frames_;
}

void VideoFile::finish() {
    ffmpeg_->finish();
    std::error_code error;
    std::filesystem::rename(draft_, path_, error);
    if (error) throw MachineError(fmt::format("{}: cannot write the video: {}", path_.string(), error.message()));
}

}  // namespace sinew::commands
