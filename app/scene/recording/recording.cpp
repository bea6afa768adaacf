#include "app/scene/recording/recording.h"

#include <algorithm>

#include "sinew/project.h"

namespace sinew {
namespace {

template <class Value>
void note(std::vector<Change<Value>>& changes, long step, const Value& value) {
    if (changes.empty() || changes.back().value != value) changes.push_back({step, value});
}

template <class Value>
const Value& value_at(const std::vector<Change<Value>>& changes, long step) noexcept {
    static const Value nothing{};
    const auto after = std::ranges::upper_bound(changes, step, {}, &Change<Value>::step);
    return after == changes.begin() ? nothing : std::prev(after)->value;
}

/// Files and not folders, so that a file added to a folder does not change the replay.
std::vector<std::filesystem::path> sources_of(const Project& project) {
    if (project.is_pack()) return {std::filesystem::absolute(project.path)};
    std::vector<std::filesystem::path> sources;
    if (project.resolved.sources.empty()) return sources;
    for (const std::filesystem::path& file : loaded_files(project)) sources.push_back(std::filesystem::absolute(file));
    return sources;
}

/// Without its sources, which depend on where the files lie.
std::string text_of(CharacterFile file, const std::vector<std::string>& model = {}) {
    if (file.model.empty()) file.model = model;
    file.sources.clear();
    return format_character_file(file);
}

bool continues_letter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

CharacterFile recorded_document(const std::string& text) {
    return parse_character_file(text, "the recorded character");
}

}  // namespace

std::string patched(const std::string& text, const CharacterEdit& edit) {
    if (edit.kept_front > text.size() || edit.kept_back > text.size() - edit.kept_front) {
        throw Error("an edit in the recording does not fit the character before it");
    }
    return text.substr(0, edit.kept_front) + edit.middle + text.substr(text.size() - edit.kept_back);
}

void Recording::add_step(const Input& input, double seconds) {
    note(durations, step_count, seconds);
    note(inputs, step_count, input);
    ++step_count;
}

void Recording::add_edit(const Project& project) {
    std::string text = text_of(project.authored, project.resolved.model);
    std::size_t front = std::ranges::mismatch(text, last_text_).in1 - text.begin();
    while (front > 0 && continues_letter(text[front])) --front;
    std::size_t back =
        std::mismatch(text.rbegin(), text.rend() - front, last_text_.rbegin(), last_text_.rend() - front).first -
        text.rbegin();
    while (back > 0 && continues_letter(text[text.size() - back])) --back;
    edits.push_back({step_count, sources_of(project), front, back, text.substr(front, text.size() - front - back)});
    last_text_ = std::move(text);
}

void Recording::truncate(long steps) {
    step_count = steps;
    std::erase_if(durations, [&](const auto& change) { return change.step >= steps; });
    std::erase_if(inputs, [&](const auto& change) { return change.step >= steps; });
    std::erase_if(edits, [&](const CharacterEdit& edit) { return edit.step > steps; });
    last_text_ = shelved_text_;
    for (const CharacterEdit& edit : edits) last_text_ = patched(last_text_, edit);
}

const Input& Recording::input_at(long step) const noexcept {
    return value_at(inputs, step);
}

double Recording::seconds_at(long step) const noexcept {
    return value_at(durations, step);
}

std::shared_ptr<const Project> EditReader::open(const CharacterEdit& first) {
    text_ = patched({}, first);
    sources_ = first.sources;
    CharacterFile document = recorded_document(text_);
    const Project detected =
        open_project(sources_, {.space = document.space, .model = document.model, .keeps_order = true});
    document.sources = detected.resolved.sources;
    return std::make_shared<const Project>(document == detected.resolved ? detected : rebuild(detected, document));
}

bool EditReader::adopt(const CharacterEdit& first, const Project& project) {
    text_ = patched({}, first);
    sources_ = first.sources;
    // Recordings from release 0.1.0 hold the file resolved.
    const CharacterFile recorded = recorded_document(text_);
    return recorded == recorded_document(text_of(project.authored, project.resolved.model)) ||
           recorded == recorded_document(text_of(project.resolved));
}

std::shared_ptr<const Project> EditReader::next(const CharacterEdit& edit, const Project& before) {
    text_ = patched(text_, edit);
    CharacterFile document = recorded_document(text_);
    if (edit.sources == sources_) {
        document.sources = before.resolved.sources;
    } else {
        sources_ = edit.sources;
        for (const std::filesystem::path& source : sources_) document.sources.push_back({source.generic_string()});
    }
    return std::make_shared<const Project>(rebuild(before, document));
}

}  // namespace sinew
