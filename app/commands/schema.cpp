#include <fmt/core.h>

#include "app/commands/commands.h"
#include "build/document/character_file.h"

namespace sinew::commands {

int schema() {
    fmt::print("{}", document_schema());
    return 0;
}

}  // namespace sinew::commands
