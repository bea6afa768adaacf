#include "project/file/migration.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "core/spec_traits.h"

namespace sinew {
namespace {

template <class Value, class Visit>
void for_each_string(Value& value, const Visit& visit) {
    if constexpr (std::is_same_v<Value, std::string>) {
        visit(value);
    } else if constexpr (std::is_same_v<Value, RoleSpec>) {
        visit(value.clip);
    } else if constexpr (is_optional<Value>) {
        if (value) for_each_string(*value, visit);
    } else if constexpr (is_list<Value>) {
        for (auto& item : value) for_each_string(item, visit);
    } else if constexpr (has_fields<Value>) {
        for_each_part(value, [&]<class Part>(Part& part) {
            Part::fields([&](const char*, auto member, const char*) { for_each_string(part.*member, visit); });
        });
    }
}

}  // namespace

std::string as_latin_1(std::string_view text) {
    std::string result(text);
    for (std::size_t at = result.find("%X"); at != std::string::npos; at = result.find("%X", at + 1)) {
        unsigned code = 0;
        const char* digits = result.data() + at + 2;
        std::from_chars(digits, digits + std::min<std::size_t>(2, result.size() - at - 2), code, 16);
        if (code >= 0x80)
            result.replace(at, 4, {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))});
    }
    return result;
}

void respell_names(std::span<const std::string> names, CharacterFile& document) {
    std::map<std::string, std::string> by_letters;
    for (const std::string& name : names) {
        const auto [entry, is_new] = by_letters.emplace(as_latin_1(name), name);
        if (!is_new && entry->second != name)
            entry->second.clear();  // Both spellings are in use, so each means itself.
    }
    for_each_string(document, [&by_letters](std::string& name) {
        const auto found = by_letters.find(as_latin_1(name));
        if (found != by_letters.end() && !found->second.empty()) name = found->second;
    });
}

}  // namespace sinew
