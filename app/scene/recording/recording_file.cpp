#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <span>

#include "app/scene/recording/recording.h"
#include "sinew/error.h"
#include "sinew/files.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

using Json = nlohmann::json;

constexpr const char* format_name = "sinew recording";
constexpr std::size_t max_bytes = 1024 * limits::mebibyte;
constexpr int max_depth = 8;
constexpr double longest_step = 1e6;

Json to_json(const Change<Input>& change) {
    const Input& input = change.value;
    Json json{{"step", change.step}};
    if (!input.keys.empty()) json["keys"] = input.keys;
    if (input.left_stick != glm::vec2(0.0f)) json["left_stick"] = {input.left_stick.x, input.left_stick.y};
    if (input.right_stick != glm::vec2(0.0f)) json["right_stick"] = {input.right_stick.x, input.right_stick.y};
    if (input.right_trigger != 0.0f) json["right_trigger"] = input.right_trigger;
    if (input.view_heading != 0.0f) json["view_heading"] = input.view_heading;
    for (const auto& [name, value] : input.values) json["values"][name] = value;
    for (const auto& [name, place] : input.handles) json["handles"][name] = {place.x, place.y, place.z};
    if (!input.clip.empty()) json["clip"] = input.clip;
    return json;
}

Json to_json(const Change<double>& duration) {
    return Json::array({duration.step, duration.value});
}

float number(const Json& json) {
    const auto value = json.get<float>();
    if (!std::isfinite(value)) throw Error("a number is out of range");
    return value;
}

template <class Whole>
Whole whole(const Json& json) {
    if (!json.is_number_unsigned() || !std::in_range<Whole>(json.get<std::uint64_t>())) {
        throw Error(fmt::format("{:.40} is not a count", json.dump()));
    }
    return json.get<Whole>();
}

Input to_input(const Json& json) {
    const auto stick = [&](const char* name) {
        return json.contains(name) ? glm::vec2(number(json[name].at(0)), number(json[name].at(1))) : glm::vec2(0.0f);
    };
    Input input{.left_stick = stick("left_stick"),
                .right_stick = stick("right_stick"),
                .right_trigger = number(json.value("right_trigger", Json(0))),
                .view_heading = number(json.value("view_heading", Json(0))),
                .clip = json.value("clip", "")};
    for (const Json& key : json.value("keys", Json::array())) input.keys.insert(key.get<std::string>());
    for (const auto& [name, value] : json.value("values", Json::object_t())) input.values[name] = number(value);
    for (const auto& [name, place] : json.value("handles", Json::object_t())) {
        input.handles[name] = {number(place.at(0)), number(place.at(1)), number(place.at(2))};
    }
    return input;
}

Json to_json(const CharacterEdit& edit, const std::filesystem::path& folder) {
    Json sources = Json::array();
    for (const std::filesystem::path& source : edit.sources) {
        sources.push_back(
            to_text((folder.empty() ? source : std::filesystem::proximate(source, folder)).generic_string()));
    }
    return {
        {"step", edit.step}, {"sources", sources}, {"keep", {edit.kept_front, edit.kept_back}}, {"text", edit.middle}};
}

CharacterEdit to_edit(const Json& json, const std::filesystem::path& folder) {
    CharacterEdit edit{.step = whole<long>(json.at("step")),
                       .kept_front = whole<std::size_t>(json.at("keep").at(0)),
                       .kept_back = whole<std::size_t>(json.at("keep").at(1)),
                       .middle = json.at("text")};
    for (const Json& source : json.at("sources")) {
        edit.sources.push_back(find_path(folder, source.get<std::string>()).lexically_normal());
    }
    return edit;
}

/// An entry a line, so that the file can be read and compared. Each starts with a comma.
template <class Items, class Convert>
std::string entry_lines(const Items& items, const Convert& convert) {
    std::string text;
    for (const auto& item : items) text += ",\n  " + convert(item).dump(-1, ' ', false, Json::error_handler_t::replace);
    return text;
}

template <class Value>
std::string change_lines(std::span<const Change<Value>> changes) {
    return entry_lines(changes, [](const Change<Value>& change) { return to_json(change); });
}

std::string list_text(const std::string& lines) {
    return "[" + lines.substr(lines.empty() ? 0 : 1) + "\n ]";
}

std::string edit_lines(std::span<const CharacterEdit> edits, const std::filesystem::path& folder) {
    return entry_lines(edits, [&](const CharacterEdit& edit) { return to_json(edit, folder); });
}

/// Returns the entries that it took. If the disk is full, they stay.
template <class Entry, class Lines>
std::vector<Entry> shelve(std::vector<Entry>& entries, long step, Spool& shelf, const Lines& lines_of) {
    constexpr std::size_t batch = 32;
    if (entries.size() <= batch || entries[batch].step >= step || shelf.has_failed()) return {};
    std::vector<Entry> oldest(entries.begin(), entries.begin() + batch);
    if (!shelf.append(lines_of(oldest))) return {};
    entries.erase(entries.begin(), entries.begin() + batch);
    return oldest;
}

template <class Items>
void check_order(const Items& items, const char* what, long step_count) {
    if (step_count > 0 && (items.empty() || items.front().step != 0)) {
        throw Error(fmt::format("its {} do not start at step 0", what));
    }
    long last = 0;
    for (const auto& item : items) {
        if (item.step < last || item.step > step_count) throw Error(fmt::format("its {} are out of order", what));
        last = item.step;
    }
}

Recording to_recording(const Json& json, const std::filesystem::path& folder) {
    if (!json.is_object() || json.value("format", Json()) != format_name) throw Error("not a Sinew recording");
    if (const int version = whole<int>(json.at("version")); version > recording_version) {
        throw Error(fmt::format("a version {} recording needs a newer Sinew; this one reads up to version {}", version,
                                recording_version));
    }
    Recording recording;
    recording.scene = json.at("scene");
    recording.crowd = whole<int>(json.value("crowd", Json(0U)));
    recording.step_count = whole<long>(json.at("steps"));
    if (recording.crowd > static_cast<int>(limits::crowd)) {
        throw Error(fmt::format("its crowd is past the limit of {}", limits::crowd));
    }
    for (const Json& edit : json.at("characters")) recording.edits.push_back(to_edit(edit, folder));
    for (const Json& input : json.at("inputs"))
        recording.inputs.push_back({whole<long>(input.at("step")), to_input(input)});
    for (const Json& duration : json.at("durations")) {
        recording.durations.push_back({whole<long>(duration.at(0)), duration.at(1)});
        const double seconds = recording.durations.back().value;
        if (!(seconds >= 0.0 && seconds <= longest_step)) throw Error(fmt::format("a step lasts {} seconds", seconds));
    }
    if (recording.edits.empty()) throw Error("it names no character");
    check_order(recording.edits, "characters", recording.step_count);
    check_order(recording.inputs, "inputs", recording.step_count);
    check_order(recording.durations, "durations", recording.step_count);
    recording.truncate(recording.step_count);  // Applies every patch, which checks them.
    return recording;
}

std::filesystem::path folder_of(const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path();
}

}  // namespace

void Recording::shelve_before(long step) {
    shelve(durations, step, shelved_durations_, change_lines<double>);
    shelve(inputs, step, shelved_inputs_, change_lines<Input>);
    const auto absolute_lines = [](std::span<const CharacterEdit> oldest) { return edit_lines(oldest, {}); };
    for (const CharacterEdit& edit : shelve(edits, step, shelved_edits_, absolute_lines))
        shelved_text_ = patched(shelved_text_, edit);
}

void save_recording(const Recording& recording, const std::filesystem::path& path) {
    std::vector<CharacterEdit> edits;
    for (const Json& edit : Json::parse(list_text(recording.shelved_edits_.read()))) edits.push_back(to_edit(edit, {}));
    edits.insert(edits.end(), recording.edits.begin(), recording.edits.end());
    write_file_atomically(
        path, fmt::format("{{\"format\": \"{}\", \"version\": {}, \"scene\": {}, \"crowd\": {}, \"steps\": {},\n"
                          " \"characters\": {},\n \"inputs\": {},\n \"durations\": {}\n}}\n",
                          format_name, recording_version, Json(recording.scene).dump(), recording.crowd,
                          recording.step_count, list_text(edit_lines(edits, folder_of(path))),
                          list_text(recording.shelved_inputs_.read() + change_lines<Input>(recording.inputs)),
                          list_text(recording.shelved_durations_.read() + change_lines<double>(recording.durations))));
}

Recording load_recording(const std::filesystem::path& path) {
    const std::string text = read_file(path, max_bytes);
    const auto limit_depth = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > max_depth) throw Error("not a Sinew recording");
        return true;
    };
    try {
        return to_recording(Json::parse(text, limit_depth), folder_of(path));
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw Error(
            fmt::format("{}: not a whole Sinew recording: {}", path.string(), cause.substr(cause.find(']') + 2)));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

}  // namespace sinew
