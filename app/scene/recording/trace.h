#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace sinew {

class Scene;

/// The first actor's frame as one line of JSON, with its newline.
[[nodiscard]] std::string trace_line(const Scene& scene);

/// Writes a line for each frame. Failures throw MachineError.
class TraceFile {
public:
    /// With a `draft`, the lines go there, and `path` is only what messages name.
    explicit TraceFile(std::filesystem::path path, const std::filesystem::path& draft = {});

    void write(const Scene& scene);

    /// Call it at the end, or after each frame for a reader that follows the file.
    void flush();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::ofstream file_;
};

}  // namespace sinew
