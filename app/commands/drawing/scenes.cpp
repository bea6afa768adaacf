#include <cstdio>

#include "app/commands/commands.h"
#include "app/scene/scene_table.h"

namespace sinew::commands {

int scenes() {
    for (const SceneEntry& entry : scene_table()) std::puts(entry.name);
    return 0;
}

}  // namespace sinew::commands
