#include "app/commands/command_line.h"

#include <map>
#include <sstream>

#include <fmt/core.h>

namespace sinew::commands {
namespace {

void add_inputs(CLI::App& command, InputFlags& flags) {
    const std::map<std::string, std::string> units{{"m", "1"},      {"dm", "0.1"},    {"cm", "0.01"},
                                                   {"mm", "0.001"}, {"in", "0.0254"}, {"ft", "0.3048"}};
    command.add_option("INPUT", flags.paths, "Models, clips and folders, or one character file or pack");
    command.add_option("--model", flags.model, "The file that is the character; repeat it for one in parts")
        ->allow_extra_args(false);
    command.add_option("--idle", flags.idle, "The clip to stand with");
    command.add_option("--walk", flags.walk, "The clip to walk with");
    command.add_option("--run", flags.run, "The clip to run with");
    command.add_option("--up", flags.up, "The files' real up axis")
        ->transform(CLI::IsMember({"x", "y", "z", "-x", "-y", "-z"}, CLI::ignore_case));
    command.add_option("--unit", flags.unit, "The files' real unit: metres per unit, or m, dm, cm, mm, in, ft")
        ->transform(CLI::Transformer(units).description(""))
        ->check(within(1e-9, 1e9));
    command.add_flag("--left-handed", flags.left_handed, "The files are left-handed");
}

}  // namespace

CLI::Validator within(double least, double most) {
    const auto test = [least, most](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        if (*end == '\0' && value >= least && value <= most) return std::string();
        std::ostringstream cause;
        cause << text << " is not a number from " << least << " to " << most;
        return cause.str();
    };
    return {test, ""};
}

CommandLine::CommandLine() {
    app_.set_version_flag("--version", "sinew " SINEW_VERSION);
    app_.require_subcommand(1);
}

std::string CommandLine::add_examples(const std::string& command, Examples examples) {
    std::string text;
    for (const auto& [arguments, purpose] : examples)
        text += fmt::format("\n  {:51}{}", command + " " + arguments, purpose);
    examples_ += text;
    return text.empty() ? text : "Examples:" + text;
}

CLI::App& CommandLine::add(const char* name, const char* summary, const Action& action, Examples examples) {
    CLI::App& command = *app_.add_subcommand(name, summary);
    return *command.footer(add_examples(std::string("sinew ") + name, examples))->callback([this, action] {
        chosen_ = action;
    });
}

CLI::App& CommandLine::add_with_inputs(const char* name, const char* summary, const Action& action, Examples examples) {
    CLI::App& command = add(name, summary, action, examples);
    add_inputs(command, inputs);
    return command;
}

CLI::App& CommandLine::add_default(const Action& action, Examples examples) {
    chosen_ = action;
    add_examples("sinew", examples);
    add_inputs(app_, inputs);
    return *app_.require_subcommand(0, 1);
}

int CommandLine::run(int argc, char** argv) {
    app_.footer("Examples:" + examples_ + "\n\nEach command has its own --help.");
    try {
        app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app_.exit(error) == 0 ? 0 : 2;
    }
    return chosen_();
}

}  // namespace sinew::commands
