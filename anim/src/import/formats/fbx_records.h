#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

[[nodiscard]] bool is_binary_fbx(std::string_view bytes) noexcept;

/// A binary file is a tree of records. Each starts with the offset of its end, the number and length of its
/// properties, and its name; its children follow the properties, and an empty header closes them.
struct BinaryFbx {
    static constexpr std::size_t first_record = 27;

    /// Offsets into the file.
    struct Record {
        std::size_t properties = 0;
        std::size_t children = 0;
        std::size_t end = 0;
        std::string_view name;
    };

    explicit BinaryFbx(std::string_view file) : bytes(file), width(number(23, 4) >= 7500 ? 8 : 4) {}

    /// 0 past the end of the file.
    [[nodiscard]] std::uint64_t number(std::size_t at, std::size_t size) const;

    /// None at the end of a list, or if the record would pass `limit`.
    [[nodiscard]] std::optional<Record> record_at(std::size_t at, std::size_t limit) const;

    std::string_view bytes;
    std::size_t width;  ///< Of each number in a record's header.
};

/// A record of either encoding, with its values as an ASCII file has them and without its arrays.
struct FbxRecord {
    std::string name;
    std::vector<std::string> values;
    std::vector<FbxRecord> children;

    /// What is missing is empty, or 0.
    [[nodiscard]] const FbxRecord& child(std::string_view child_name) const;
    [[nodiscard]] std::string text(std::size_t index) const;
    [[nodiscard]] float number(std::size_t index) const;

    /// One number of an entry in an object's table of properties.
    [[nodiscard]] float property(std::string_view property_name, std::size_t index = 0) const;
};

/// The file's records, as the children of a nameless one. It stops at what it cannot follow.
[[nodiscard]] FbxRecord read_fbx_records(std::string_view bytes);

}  // namespace sinew
