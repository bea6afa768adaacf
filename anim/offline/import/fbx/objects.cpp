#include "import/fbx/objects.h"

#include <algorithm>

#include "import/text.h"

namespace sinew::fbx {
namespace {

constexpr std::size_t first_number = 4;  // Of a property: after its name, two types and its flags.

bool is_a(const Record& object, std::string_view kind, std::string_view subkind) {
    return object.name == kind && (subkind.empty() || object.text(2) == subkind);
}

/// Of two with one name, the later counts.
const Record* own_property(const Record& object, std::string_view name) {
    const std::vector<Record>& entries = object.child("Properties70").children;
    const auto found = std::find_if(entries.rbegin(), entries.rend(), [name](const Record& entry) {
        return !entry.values.empty() && entry.values.front().bytes == name;
    });
    return found == entries.rend() ? nullptr : &*found;
}

/// FBX 2019.5 brought in a coarser tick, which a file opts into.
double ticks_per_second_of(const File& file) {
    const Record& header = file.root().child("FBXHeaderExtension");
    const Record& choice = header.child("OtherFlags").child("TCDefinition");
    const bool is_stated = header.child("FBXHeaderVersion").number() >= 1004 && !choice.values.empty();
    const bool is_fine = is_stated ? choice.number() == 127 : file.version() < 8000;
    return is_fine ? 46'186'158'000.0 : 141'120'000.0;
}

}  // namespace

Objects::Objects(const File& source) : file(source), ticks_per_second_(ticks_per_second_of(source)) {
    for (const Record& definition : file.root().child("Definitions").children) {
        templates_.emplace(definition.text(), &definition.child("PropertyTemplate"));
    }
    std::unordered_map<std::string, const Record*> by_id;
    for (const Record& object : file.root().child("Objects").children) by_id[object.text()] = &object;
    for (const Record& connection : file.root().child("Connections").children) {
        const auto part = by_id.find(connection.text(1));
        const auto owner = by_id.find(connection.text(2));
        if (part == by_id.end() || owner == by_id.end()) continue;
        parts_[owner->second].push_back({part->second, connection.text(3)});
        owners_[part->second].push_back({owner->second, connection.text(3)});
    }
}

std::vector<const Record*> Objects::all(std::string_view kind, std::string_view subkind) const {
    std::vector<const Record*> objects;
    for (const Record& object : file.root().child("Objects").children) {
        if (is_a(object, kind, subkind)) objects.push_back(&object);
    }
    return objects;
}

std::vector<Objects::Link> Objects::parts_of(const Record& owner, std::string_view kind,
                                             std::string_view subkind) const {
    const auto found = parts_.find(&owner);
    std::vector<Link> links = found == parts_.end() ? std::vector<Link>() : found->second;
    std::erase_if(links, [&](const Link& link) { return !is_a(*link.object, kind, subkind); });
    return links;
}

std::vector<Objects::Link> Objects::owners_of(const Record& part) const {
    const auto found = owners_.find(&part);
    return found == owners_.end() ? std::vector<Link>() : found->second;
}

const Record* Objects::property(const Record& object, std::string_view name) const {
    if (const Record* own = own_property(object, name)) return own;
    const auto found = templates_.find(std::string(object.name));
    return found == templates_.end() ? nullptr : own_property(*found->second, name);
}

double Objects::number(const Record& object, std::string_view name, double fallback) const {
    const Record* entry = property(object, name);
    return entry == nullptr ? fallback : entry->number(first_number, fallback);
}

glm::vec3 Objects::vector(const Record& object, std::string_view name, float fallback) const {
    glm::vec3 result(fallback);
    const Record* entry = property(object, name);
    for (int axis = 0; axis < 3 && entry != nullptr; ++axis) {
        result[axis] = static_cast<float>(entry->number(first_number + axis, fallback));
    }
    return result;
}

std::string object_name(const Record& object) {
    // A binary file writes "Model::Hips" as "Hips", two control codes and "Model".
    const std::string name = object.text(1);
    if (const std::size_t end = name.find(std::string_view("\0\1", 2)); end != std::string::npos)
        return to_text(name.substr(0, end));
    const std::size_t separator = name.find("::");
    return separator == std::string::npos ? to_text(name) : to_text(name.substr(separator + 2));
}

}  // namespace sinew::fbx
