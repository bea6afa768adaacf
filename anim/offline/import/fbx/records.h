#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::fbx {

/// One value, still in the file's bytes.
struct Value {
    /// The letter that a binary file gives its type. An ASCII file has strings, 'S'; bare words, 'w'; and arrays, 'a'.
    char type = 0;
    std::string_view bytes;
};

/// Both encodings are a tree of these. What is asked for and missing is empty, or the fallback.
struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;
    bool has_list = false;  ///< Of children, though it may be empty.

    [[nodiscard]] const Record& child(std::string_view child_name) const;

    /// A string, a word or a whole number, not yet decoded as text.
    [[nodiscard]] std::string text(std::size_t index = 0) const;
    [[nodiscard]] double number(std::size_t index = 0, double fallback = 0.0) const;

    /// The array that is its value. Throws Error if that cannot be unpacked.
    [[nodiscard]] std::vector<double> numbers() const;
};

/// A file's records, as the children of a nameless one.
class File {
public:
    /// `bytes` must outlive it. Throws Error if they are cut short, or are an FBX that Assimp does not take.
    explicit File(std::string_view bytes);
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    [[nodiscard]] const Record& root() const noexcept { return root_; }
    [[nodiscard]] int version() const noexcept { return version_; }
    [[nodiscard]] bool is_binary() const noexcept { return text_.empty(); }

    /// The value by which an object of this class has that name.
    [[nodiscard]] Value name_value(std::string_view object_class, std::string_view name);

    /// A file of other records, in this one's encoding.
    [[nodiscard]] std::string encode(const Record& root) const;

private:
    std::string_view bytes_;
    std::string text_;
    int version_ = 0;
    Record root_;
    std::deque<std::string> new_names_;
};

}  // namespace sinew::fbx
