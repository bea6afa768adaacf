#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>

// Checks on the files that a command is asked to write, made before it spends any time. They throw UsageError.
namespace sinew::commands {

/// In either case. `ending` has its dot.
[[nodiscard]] bool has_ending(const std::filesystem::path& path, std::string_view ending);

/// An empty path was not given, and passes both.
void require_ending(const std::filesystem::path& output, std::initializer_list<std::string_view> endings);
void require_other_than(const std::filesystem::path& output, std::span<const std::filesystem::path> taken);

/// For an output that may have any name: refuses to replace a model, a pack, a character file or the like. What
/// starts with `own_start` is an earlier output of this kind, and may go.
void require_no_work_lost(const std::filesystem::path& output, std::string_view own_start);

constexpr std::string_view trace_start = R"({"time")";
constexpr std::string_view recording_start = R"({"format": "sinew recording")";

}  // namespace sinew::commands
