#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sinew {

/// Another program, fed through its standard input. No shell is involved. Failures throw MachineError.
/// The host should ignore SIGPIPE, or a program that stops reading ends the host too.
class PipedProgram {
public:
    /// The first argument is the program, which is looked for on the PATH. `output` is its standard output.
    PipedProgram(const std::vector<std::string>& arguments, const std::filesystem::path& output);
    PipedProgram(const PipedProgram&) = delete;
    PipedProgram& operator=(const PipedProgram&) = delete;

    /// Kills a program that was not finished.
    ~PipedProgram();

    void write(std::span<const std::byte> bytes);

    /// Closes the input and waits. Throws unless the program exits with 0.
    void finish();

private:
    std::string name_;
    int process_ = 0;
    int input_ = -1;
};

}  // namespace sinew
