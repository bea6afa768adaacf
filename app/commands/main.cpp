#include <cstdio>

#include "anim/platform/file_draft.h"
#include "anim/platform/system.h"
#include "app/commands/command_line.h"

namespace {

using namespace sinew::commands;

constexpr const char* failed_output = "cannot write to standard output";

int run(int argc, char** argv) {
    CommandLine line;
    const InputFlags& inputs = line.inputs;
    std::filesystem::path output;
    double precision = 1e-4;
    bool json = false;

#ifdef SINEW_DRAWS
    add_drawing_commands(line);
#endif
    CLI::App& informing =
        line.add_with_inputs("info", "What was loaded and detected", [&] { return info(inputs, json); },
                             {{"hero.fbx walk.fbx", "show what was detected"}});
    informing.add_flag("--json", json, "As JSON");

    CLI::App& checking = line.add_with_inputs("check", "Faults in a rig, its clips and their blends",
                                              [&] { return check(inputs, json); }, {{"my-folder/", "list its faults"}});
    checking.add_flag("--json", json, "As JSON");

    CLI::App& starting = line.add_with_inputs("init", "Write the detected set-up as a character file",
                                              [&] { return init(inputs, output); },
                                              {{"my-folder/ -o hero.sinew.json", "write a set-up to edit"}});
    starting.add_option("-o,--output", output, "FILE.sinew.json")->required();
    line.add("schema", "The character file's JSON Schema", schema);

    CLI::App& baking =
        line.add_with_inputs("bake", "Write a compressed pack", [&] { return bake(inputs, output, precision); },
                             {{"hero.sinew.json -o hero.sinew", "pack it for a game"}});
    baking.add_option("-o,--output", output, "FILE.sinew")->required();
    baking.add_option("--precision", precision, "The most error at the skin, in metres (0.0001)")
        ->check(within(1e-6, 1));

    CLI::App& exporting = line.add_with_inputs("export", "Write the rig and its clips as glTF",
                                               [&] { return export_glb(inputs, output); },
                                               {{"hero.fbx clips/ -o hero.glb", "put it all in one glTF file"}});
    exporting.add_option("-o,--output", output, "FILE.glb")->required();

    const int code = line.run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw sinew::MachineError(failed_output);
    return code;
}

int fail(const char* message, int code) {
    std::fprintf(stderr, "sinew: %s\n", message);
    return code;
}

}  // namespace

int main(int argc, char** argv) {
    sinew::set_up_console(sinew::remove_open_drafts);
    try {
        return run(argc, argv);
    } catch (const UsageError& error) {
        return fail(error.what(), 2);
    } catch (const sinew::MachineError& error) {
        return fail(error.what(), 3);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", 3);
    } catch (const std::system_error& error) {
        return fail(std::ferror(stdout) ? failed_output : error.what(), 3);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}
