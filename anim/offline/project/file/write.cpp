#include <algorithm>

#include "project/file/spec_to_json.h"
#include "project/file/syntax.h"

namespace sinew {

void restore_the_rest(const Origin& origin, Json& json) {
    if (origin.unknown_fields.empty()) return;
    Json rest = parse_json(origin.unknown_fields);
    for (Json& member : rest.items) {
        const std::string name = member.key.substr(1);
        if (member.key.front() == comment_mark) {
            Json* field = json.find(name);
            (field != nullptr ? field->comment : json.comment) += member.text;
        } else if (json.find(name) == nullptr) {  // A node may have become of a type that has the field.
            json.add(name, std::move(member));
        }
    }
}

Json to_json(const SourceSpec& source) {
    Json json = Json::string(source.path);
    restore_the_rest(source.origin, json);
    return json;
}

Json to_json(const std::vector<RoleSpec>& roles) {
    Json json = Json::object();
    for (const RoleSpec& role : roles) {
        json.add(role.name, role.clip.empty() ? Json() : Json::string(role.clip));
        restore_the_rest(role.origin, json.items.back());
    }
    return json;
}

std::string format_character_file(const CharacterFile& document) {
    Json json = to_json(document);
    json.add("version", Json::number(character_file_version));
    std::stable_partition(json.items.begin(), json.items.end(), [](const Json& item) { return item.key == "version"; });
    std::stable_partition(json.items.begin(), json.items.end(), [](const Json& item) { return item.key == "$schema"; });
    return format_json(json);
}

}  // namespace sinew
