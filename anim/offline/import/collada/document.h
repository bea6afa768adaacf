#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <pugixml.hpp>

namespace sinew::collada {

using Element = pugi::xml_node;

/// A <source> of numbers.
struct Numbers {
    std::vector<float> values;
    std::size_t stride = 1;

    [[nodiscard]] std::size_t count() const noexcept { return values.size() / stride; }
    [[nodiscard]] const float* operator[](std::size_t element) const noexcept { return &values[element * stride]; }
};

/// A file's XML. What is asked for and missing is an empty element, or holds nothing.
class Document {
public:
    /// Throws Error if it is not Collada, or not whole.
    explicit Document(std::string_view bytes);

    [[nodiscard]] Element root() const { return xml_.child("COLLADA"); }

    /// By "#id" or "id". Exporters reuse ids, so `kind`, an element's name, is asked for too; empty takes any.
    [[nodiscard]] Element find(std::string_view url, std::string_view kind) const;

    /// The <source> behind one of `parent`'s inputs.
    [[nodiscard]] Element input(Element parent, const char* semantic) const;

    /// The `kind` elements of every `library` element.
    [[nodiscard]] std::vector<Element> all(const char* library, const char* kind) const;

    [[nodiscard]] Numbers numbers(Element source) const;

    /// As it now stands, in UTF-8.
    [[nodiscard]] std::string to_bytes() const;

    /// The <node> elements, in the file's order.
    std::vector<Element> nodes;

private:
    pugi::xml_document xml_;
    std::unordered_map<std::string, std::vector<Element>> by_id_;
};

[[nodiscard]] std::vector<float> numbers_in(Element element);

/// The words of a <source> of names or ids.
[[nodiscard]] std::vector<std::string> names_in(Element source);

/// The first element under `top`, or `top` itself, with that value for the attribute.
[[nodiscard]] Element find_under(Element top, const char* attribute, std::string_view value);

}  // namespace sinew::collada
