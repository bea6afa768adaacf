#pragma once

#include <string>

#include "sinew/error.h"

// A *spec* is the editable, by-name form of a setting. Each spec type lists its fields once:
//
//     template <class Visit> static void fields(Visit&& visit) { visit("name", &Spec::member, "What it means."); }
//
// and each of its enums has an `enum_names` overload. The character file, its schema and the pack are
// all written from those lists.
namespace sinew {

/// What a spec keeps of the text it was read from. It plays no part in comparisons.
struct Origin {
    int line = 0;                ///< 0 if it was not read from a file.
    std::string unknown_fields;  ///< A JSON object, written back on saving.

    friend bool operator==(const Origin&, const Origin&) noexcept { return true; }
};

/// A mistake in a spec. Whoever knows the file puts its name and `line` before the message.
class SpecError : public Error {
public:
    SpecError(const Origin& origin, const std::string& cause) : Error(cause), line(origin.line) {}

    int line;
};

}  // namespace sinew
