// A plug-in: sinew::anim linked into a shared library, as an engine would load it.
#include <sinew/instance.h>
#include <sinew/pack.h>

/// Metres walked in two seconds, or -1 if the pack does not load.
extern "C" float walk_for_two_seconds(const char* pack) {
    const sinew::Result<sinew::Character> loaded = sinew::try_load_pack(pack);
    if (!loaded.value) return -1.0f;
    sinew::Instance hero(*loaded.value);
    sinew::Workspace workspace(*loaded.value);
    if (const auto speed = loaded.value->find_parameter("speed")) hero.set(*speed, 1.4f);
    for (int frame = 0; frame < 120; ++frame) {
        hero.update(1.0 / 60.0);
        hero.evaluate(workspace);
    }
    return hero.placement().position.z;
}
