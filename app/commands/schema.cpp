#include <fmt/core.h>

#include "app/commands/commands.h"
#include "project/file/syntax.h"

namespace sinew::commands {

int schema() {
    fmt::print("{}", character_file_schema());
    return 0;
}

}  // namespace sinew::commands
