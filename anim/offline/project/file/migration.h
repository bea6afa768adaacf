#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sinew/character_file.h"

// Version 1 character files spell a byte that is not UTF-8 as its Latin-1 letter, where `to_text` spells out its code.
namespace sinew {

/// "H%XFCfte" gives "Hüfte".
[[nodiscard]] std::string as_latin_1(std::string_view text);

/// Changes each name in `document` that is one of `names` in the other spelling.
void respell_names(std::span<const std::string> names, CharacterFile& document);

}  // namespace sinew
