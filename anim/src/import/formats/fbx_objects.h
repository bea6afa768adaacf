#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "import/formats/fbx_records.h"

namespace sinew {

/// An FBX file's objects, and how they are connected: what Assimp reads but does not pass on is looked up here.
class FbxObjects {
public:
    /// An object, and the property of its owner that it drives, if it drives one.
    struct Link {
        const FbxRecord* object = nullptr;
        std::string property;
    };

    explicit FbxObjects(std::string_view bytes);
    FbxObjects(const FbxObjects&) = delete;
    FbxObjects& operator=(const FbxObjects&) = delete;

    /// `kind` is a record's name, such as "Model".
    [[nodiscard]] std::vector<const FbxRecord*> all(std::string_view kind) const;
    [[nodiscard]] std::vector<Link> parts_of(const FbxRecord& owner, std::string_view kind) const;
    [[nodiscard]] std::vector<Link> owners_of(const FbxRecord& part, std::string_view kind) const;

private:
    FbxRecord file_;
    std::unordered_map<std::string, std::vector<Link>> parts_;  ///< By id, as are the owners.
    std::unordered_map<std::string, std::vector<Link>> owners_;
};

/// As Assimp gives it: in UTF-8, and without its class.
[[nodiscard]] std::string object_name(const FbxRecord& object);

}  // namespace sinew
