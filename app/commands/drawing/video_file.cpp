#include "app/commands/drawing/video_file.h"

#include <algorithm>

#include <fmt/core.h>

#include "app/commands/outputs.h"
#include "renderer/image.h"
#include "sinew/error.h"

namespace sinew::commands {
namespace {

std::vector<std::string> encoding_for(const std::filesystem::path& path) {
    if (has_ending(path, ".gif")) {
        // Dithering would make the file much larger.
        return {"-vf", "split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none", "-f", "gif"};
    }
    // Players expect 4:2:0 colour, which needs an even size.
    return {"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"};
}

}  // namespace

VideoFile::VideoFile(const std::filesystem::path& path, int width, int height, double fps)
    : draft_(path), fps_(std::min(fps, has_ending(path, ".gif") ? 30.0 : 60.0)) {
    // Without -xerror, ffmpeg exits with 0 when a full disk stops it finishing the file.
    std::vector<std::string> arguments{"ffmpeg", "-y",       "-xerror",  "-loglevel", "error",
                                       "-f",     "rawvideo", "-pix_fmt", "rgba"};
    arguments.insert(arguments.end(),
                     {"-s", fmt::format("{}x{}", width, height), "-r", fmt::format("{}", fps_), "-i", "-"});
    for (std::string& argument : encoding_for(path)) arguments.push_back(std::move(argument));
    arguments.push_back("file:" + Process::name_for(draft_.path()));
    try {
        ffmpeg_.emplace(arguments, draft_.path());
    } catch (const MachineError& error) {
        throw MachineError(fmt::format("{}. --video needs it: on Debian, `sudo apt install ffmpeg`", error.what()));
    }
}

bool VideoFile::wants_frame(double time) const noexcept {
    return static_cast<double>(frames_ + 1) <= time * fps_ + 1e-6;
}

void VideoFile::add(const Image& frame) {
    if (!ffmpeg_->write(std::as_bytes(std::span(frame.pixels)))) draft_.fail("ffmpeg stopped reading its input");
    ++frames_;
}

void VideoFile::finish() {
    const Process::Exit exit = ffmpeg_->wait();
    if (!exit.crash.empty()) draft_.fail("ffmpeg was stopped: " + exit.crash);
    if (exit.code != 0) draft_.fail(fmt::format("ffmpeg failed with exit code {}", exit.code));
    draft_.commit();
}

}  // namespace sinew::commands
