#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include <sys/wait.h>

#include "anim/platform/folders.h"
#include "tests/support/temp_folder.h"

namespace sinew::test {

struct Outcome {
    int code = -1;  ///< -1 if the program was killed.
    std::string out;
    std::string err;
};

inline std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

/// Runs the built program in `folder`, with no display. `environment` holds entries such as "PATH=".
/// `shell` is the shell's command line, in which "$@" runs the program.
inline Outcome run_sinew(const TempFolder& folder, const std::vector<std::string>& arguments,
                         const std::vector<std::string>& environment = {}, const std::string& shell = R"(exec "$@")") {
    const TempFolder streams;
    std::string line = "cd " + shell_word(folder.path()) + " && exec sh -c " + shell_word(shell) +
                       " sh env -u DISPLAY -u WAYLAND_DISPLAY";
    for (const std::string& entry : environment) line += " " + shell_word(entry);
    line += " " + shell_word(executable_path().parent_path() / "sinew");
    for (const std::string& argument : arguments) line += " " + shell_word(argument);
    line += " </dev/null >" + shell_word(streams / "out") + " 2>" + shell_word(streams / "err");
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

}  // namespace sinew::test
