#pragma once

#include <unordered_map>

#include <glm/vec3.hpp>

#include "import/fbx/records.h"

namespace sinew::fbx {

/// A file's objects, their properties and their connections.
class Objects {
public:
    /// An object, and the property of its owner that it drives, if it drives one.
    struct Link {
        const Record* object = nullptr;
        std::string property;
    };

    explicit Objects(const File& file);

    const File& file;

    /// `kind` is a record's name, such as "Model", and `subkind` its third value, such as "Mesh". An empty `subkind`
    /// matches any.
    [[nodiscard]] std::vector<const Record*> all(std::string_view kind, std::string_view subkind = {}) const;
    [[nodiscard]] std::vector<Link> parts_of(const Record& owner, std::string_view kind,
                                             std::string_view subkind = {}) const;
    [[nodiscard]] std::vector<Link> owners_of(const Record& part) const;

    /// The object's own entry, or else that of its kind's template. Null if there is neither.
    [[nodiscard]] const Record* property(const Record& object, std::string_view name) const;
    [[nodiscard]] double number(const Record& object, std::string_view name, double fallback = 0.0) const;
    [[nodiscard]] glm::vec3 vector(const Record& object, std::string_view name, float fallback = 0.0f) const;

    /// From the file's ticks.
    [[nodiscard]] double seconds(double ticks) const noexcept { return ticks / ticks_per_second_; }

private:
    using Links = std::unordered_map<const Record*, std::vector<Link>>;

    Links parts_;
    Links owners_;
    std::unordered_map<std::string, const Record*> templates_;
    double ticks_per_second_;
};

/// As text, and without its class.
[[nodiscard]] std::string object_name(const Record& object);

}  // namespace sinew::fbx
