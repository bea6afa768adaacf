// Plays a pack through a start, a turn, a run and a stop. usage: same_palette PACK [EXPECTED]
// It prints where the palettes put the skin, or compares that with what another platform printed.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

#include "sinew/controller.h"
#include "sinew/description.h"
#include "sinew/maths.h"
#include "sinew/pack.h"

int main(int argc, char** argv) try {
    const sinew::Character character = sinew::load_pack(argc > 1 ? argv[1] : "hero.sinew");
    const sinew::GaitSpeeds speeds = character.description().gait_speeds();
    const std::array<glm::vec3, 4> course{{{0, 0, speeds.walk}, {speeds.walk, 0, 0}, {0, 0, -speeds.run}, {0, 0, 0}}};
    sinew::Instance hero(character);
    sinew::Workspace workspace(character);
    sinew::Controller controller;
    std::ifstream expected(argc > 2 ? argv[2] : "");
    std::cout.precision(9);

    float worst = 0.0f;
    const std::vector<sinew::Vertex>& vertices = character.model().meshes.at(0).vertices;
    for (int frame = 0; frame < 360; ++frame) {
        controller.go(hero, course[frame / 90], 1.0f / 60.0f);
        hero.update(1.0 / 60.0);
        hero.evaluate(workspace);
        for (std::size_t i = frame % 97; i < vertices.size(); i += 97) {
            const glm::vec3 point = transform_point(hero.palette()[vertices[i].slots[0]], vertices[i].position);
            glm::vec3 other = point;
            if (argc <= 2) std::cout << point.x << ' ' << point.y << ' ' << point.z << '\n';
            if (argc > 2 && !(expected >> other.x >> other.y >> other.z))
                throw sinew::Error("the expected points end early");
            if (const float gap = glm::length(point - other); !(gap <= worst)) worst = std::isnan(gap) ? 1.0f : gap;
        }
    }
    if (argc > 2) std::cout << "the palettes differ by at most " << 1000.0f * worst << " mm\n";
    return worst <= 1e-4f ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
