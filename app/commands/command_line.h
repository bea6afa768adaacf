#pragma once

#include <functional>
#include <memory>

#include <CLI/CLI.hpp>

#include "app/commands/commands.h"

namespace sinew::commands {

/// The program's flags and commands, as they are declared.
class CommandLine {
public:
    using Action = std::function<int()>;

    CommandLine();

    /// `examples` are pairs of arguments and purpose, for the help.
    using Examples = std::initializer_list<std::pair<const char*, const char*>>;
    CLI::App& add(const char* name, const char* summary, const Action& action, Examples examples = {});
    CLI::App& add_with_inputs(const char* name, const char* summary, const Action& action, Examples examples = {});
    /// What runs when no command is named.
    CLI::App& add_default(const Action& action, Examples examples);

    /// Parses, and runs the command. Gives the exit code.
    int run(int argc, char** argv);

    InputFlags inputs;

private:
    std::string add_examples(const std::string& command, Examples examples);

    CLI::App app_{"Sinew: a skinning viewer and animation runtime.", "sinew"};
    Action chosen_;
    std::string examples_;
};

/// CLI::Range would let "nan" through.
[[nodiscard]] CLI::Validator within(double least, double most);

/// The viewer, `pose`, `play`, `scenes` and `sheet`.
void add_drawing_commands(CommandLine& line);

}  // namespace sinew::commands
