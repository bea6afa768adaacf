#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sinew {

/// Another program, whose standard input is a two-way channel to this one. It is started afresh and not forked, no
/// shell is involved, and no signal or handler of this process is touched.
class Process {
public:
    /// The first argument is the program, which is looked for on the PATH. `output` is its standard output; with none,
    /// that and its errors go nowhere. Throws MachineError if it cannot be started.
    explicit Process(const std::vector<std::string>& arguments, const std::filesystem::path& output = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Kills it, if it has not been waited for.
    ~Process();

    /// A name by which a program can open `output` again, to seek in it.
    [[nodiscard]] static std::string name_for(const std::filesystem::path& output);

    /// False if it has stopped reading.
    [[nodiscard]] bool write(std::span<const std::byte> bytes);
    /// How many bytes came in that time. None if no more will.
    [[nodiscard]] std::optional<std::size_t> read(std::span<std::byte> bytes, int milliseconds);

    // Each is 0 where the system will not say.
    [[nodiscard]] std::size_t resident_bytes() const;
    [[nodiscard]] double processor_seconds() const;

    struct Exit {
        int code = 0;
        std::string crash;  ///< The signal or the fault that ended it, if one did.
    };
    /// Closes the channel, and waits.
    Exit wait();
    Exit kill();

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

/// The other end, in the program that was started.
namespace parent {

/// From now on this process ends when its parent does, and crashes with no core file or dialog.
void follow();
// Each is false unless all the bytes went through.
[[nodiscard]] bool read(std::span<std::byte> bytes);
[[nodiscard]] bool write(std::span<const std::byte> bytes);

}  // namespace parent
}  // namespace sinew
