#include "import/formats/fbx_objects.h"

#include <algorithm>
#include <iterator>

#include "import/text.h"

namespace sinew {
namespace {

using Link = FbxObjects::Link;

std::vector<Link> links_of(const FbxRecord& object, std::string_view kind,
                           const std::unordered_map<std::string, std::vector<Link>>& links) {
    std::vector<Link> result;
    const auto found = links.find(object.text(0));
    if (found == links.end()) return result;
    std::ranges::copy_if(found->second, std::back_inserter(result),
                         [kind](const Link& link) { return link.object->name == kind; });
    return result;
}

}  // namespace

FbxObjects::FbxObjects(std::string_view bytes) : file_(read_fbx_records(bytes)) {
    std::unordered_map<std::string, const FbxRecord*> by_id;
    for (const FbxRecord& object : file_.child("Objects").children) by_id.emplace(object.text(0), &object);
    for (const FbxRecord& connection : file_.child("Connections").children) {
        const auto part = by_id.find(connection.text(1));
        const auto owner = by_id.find(connection.text(2));
        if (part == by_id.end() || owner == by_id.end()) continue;
        parts_[owner->first].push_back({part->second, connection.text(3)});
        owners_[part->first].push_back({owner->second, connection.text(3)});
    }
}

std::vector<const FbxRecord*> FbxObjects::all(std::string_view kind) const {
    std::vector<const FbxRecord*> objects;
    for (const FbxRecord& object : file_.child("Objects").children) {
        if (object.name == kind) objects.push_back(&object);
    }
    return objects;
}

std::vector<Link> FbxObjects::parts_of(const FbxRecord& owner, std::string_view kind) const {
    return links_of(owner, kind, parts_);
}

std::vector<Link> FbxObjects::owners_of(const FbxRecord& part, std::string_view kind) const {
    return links_of(part, kind, owners_);
}

std::string object_name(const FbxRecord& object) {
    const std::string name = object.text(1);
    const std::size_t separator = name.find("::");
    return to_utf8(separator == std::string::npos ? name : name.substr(separator + 2));
}

}  // namespace sinew
