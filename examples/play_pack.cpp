// Walks a baked character for two seconds. Make a pack with: sinew bake -o hero.sinew
#include <iostream>

#include <sinew/instance.h>
#include <sinew/pack.h>

int main(int argc, char** argv) try {
    const sinew::Character character = sinew::load_pack(argc > 1 ? argv[1] : "hero.sinew");
    sinew::Instance hero(character);
    sinew::Workspace workspace(character);
    hero.set(character.parameter("speed"), 1.4f);

    float travelled = 0.0f;
    for (int frame = 0; frame < 120; ++frame) {
        hero.update(1.0 / 60.0);
        hero.evaluate(workspace);
        travelled += hero.root_motion().position.z;
        for (const sinew::Event& event : hero.events()) std::cout << character.name(event.id) << '\n';
    }
    std::cout << hero.state() << ": " << travelled << " m, " << hero.palette().size() << " matrices to skin with\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
