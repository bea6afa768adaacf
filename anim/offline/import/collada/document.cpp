#include "import/collada/document.h"

#include <algorithm>
#include <limits>
#include <sstream>

#include <fmt/core.h>

#include "import/text.h"
#include "sinew/error.h"

namespace sinew::collada {

Document::Document(std::string_view bytes) {
    // Assimp 5 rejects some elements, such as colours, whose text starts with a space.
    const pugi::xml_parse_result parsed =
        xml_.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!parsed && bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 64)).find("</COLLADA>") ==
                       std::string_view::npos)
        throw Error("it is cut short, or is not Collada: its XML does not end with </COLLADA>");
    if (!parsed) {
        throw Error(fmt::format("its XML is damaged at line {} ({})",
                                std::ranges::count(bytes.substr(0, parsed.offset), '\n') + 1,
                                lower_case(parsed.description())));
    }
    if (!root()) throw Error("its XML is not Collada");
    // The search visits every element, without recursion.
    root().find_node([this](Element element) {
        if (const pugi::xml_attribute id = element.attribute("id")) by_id_[id.value()].push_back(element);
        if (std::string_view(element.name()) == "node") nodes.push_back(element);
        return false;
    });
}

Element Document::find(std::string_view url, std::string_view kind) const {
    const std::string id(url.substr(url.starts_with('#') ? 1 : 0));
    auto found = by_id_.find(id);
    if (found == by_id_.end()) found = by_id_.find(from_uri(id));
    if (found == by_id_.end()) return {};
    const auto element =
        std::ranges::find_if(found->second, [kind](Element each) { return kind.empty() || each.name() == kind; });
    return element == found->second.end() ? Element() : *element;
}

Element Document::input(Element parent, const char* semantic) const {
    const std::string_view url =
        parent.find_child_by_attribute("input", "semantic", semantic).attribute("source").value();
    // A neighbour comes first, as ids are not always unique.
    const Element beside =
        url.empty() ? Element() : parent.parent().find_child_by_attribute("source", "id", url.data() + 1);
    return beside ? beside : find(url, "source");
}

std::vector<Element> Document::all(const char* library, const char* kind) const {
    std::vector<Element> elements;
    for (const Element each : root().children(library)) {
        for (const Element element : each.children(kind)) elements.push_back(element);
    }
    return elements;
}

Numbers Document::numbers(Element source) const {
    const Element accessor = source.child("technique_common").child("accessor");
    const Element own = source.child("float_array");
    Numbers numbers{numbers_in(own ? own : find(accessor.attribute("source").value(), "float_array")),
                    std::max(accessor.attribute("stride").as_uint(), 1U)};
    std::vector<float>& values = numbers.values;
    values.erase(values.begin(),
                 values.begin() + std::min<std::ptrdiff_t>(accessor.attribute("offset").as_uint(), std::ssize(values)));
    if (const std::size_t count = accessor.attribute("count").as_uint(); count > 0 && count < numbers.count())
        values.resize(count * numbers.stride);
    return numbers;
}

std::string Document::to_bytes() const {
    std::ostringstream out;
    xml_.save(out, "", pugi::format_raw, pugi::encoding_utf8);
    return std::move(out).str();
}

std::vector<float> numbers_in(Element element) {
    std::vector<float> numbers;
    std::string_view text = element.text().get();
    for (std::string_view word; !(word = take_word(text)).empty();) {
        numbers.push_back(static_cast<float>(to_number(word).value_or(std::numeric_limits<double>::quiet_NaN())));
    }
    return numbers;
}

std::vector<std::string> names_in(Element source) {
    std::vector<std::string> names;
    for (const char* kind : {"Name_array", "IDREF_array", "SIDREF_array"}) {
        std::string_view text = source.child(kind).text().get();
        for (std::string_view word; !(word = take_word(text)).empty();) names.emplace_back(word);
    }
    return names;
}

Element find_under(Element top, const char* attribute, std::string_view value) {
    const auto matches = [&](Element element) { return element.attribute(attribute).value() == value; };
    return matches(top) ? top : top.find_node(matches);
}

}  // namespace sinew::collada
