#include <iostream>

#include <glad/gl.h>
#include <gmock/gmock.h>
#include <malloc.h>

#include "anim/platform/folders.h"
#include "project/file/syntax.h"
#include "renderer/offscreen.h"
#include "tests/viewer/windowless_viewer.h"

namespace sinew::test {
namespace {

struct Holdings {
    long heap_bytes = 0;  ///< A sanitizer's allocator keeps this at 0, and looks for leaks itself.
    int gl_objects = 0;
};

Holdings holdings() {
    const struct mallinfo2 heap = mallinfo2();
    Holdings held{static_cast<long>(heap.uordblks + heap.hblkhd)};
    for (GLuint name = 1; name < 20'000; ++name) {
        for (const auto is_object :
             {glIsBuffer, glIsTexture, glIsVertexArray, glIsFramebuffer, glIsRenderbuffer, glIsProgram, glIsShader}) {
            held.gl_objects += is_object(name);
        }
    }
    return held;
}

class Endurance : public testing::Test, protected WindowlessViewer {
protected:
    /// The input and the length of a frame change all the time, as they do with a gamepad and a real display.
    void play_ten_seconds() {
        constexpr std::array chords{"W", "Shift+W", "Shift+W+A", "J", "S", "C"};
        for (int frame = 0; frame < 200; ++frame) {
            bench().input.keys = keys_of(chords[frame / 35]);
            bench().look.orbit.turn(0.01f, 0.0f);
            bench().advance(frame % 2 == 0 ? 0.04 : 0.06);
        }
    }

    /// The character file is reloaded every ten seconds, and the model every ten minutes.
    void play_minutes(int minutes) {
        for (int minute = 1; minute <= minutes; ++minute) {
            for (int save = 0; save < 6; ++save) {
                play_ten_seconds();
                document.graph.layers.at(0).root.transitions().at(0).duration = 0.1f * static_cast<float>(save + 1);
                ASSERT_EQ(change_file("hero.sinew.json", format_character_file(document), 0.0).text, "Reloaded.");
            }
            if (minute % 10 == 5) {
                ASSERT_EQ(change_file("rig/walk.dae", folder.read("rig/walk.dae"), 0.0).text, "Reloaded.");
            }
            ASSERT_FALSE(offscreen.renderer.render(bench().player.draw(bench().look, 1.0f), 32, 32).pixels.empty());
        }
    }

    OffscreenRenderer offscreen;
    CharacterFile document;
};

TEST_F(Endurance, AnHourOfPlayWithReloadsHoldsNoMoreThanItsFirstTenMinutes) {
    std::filesystem::copy(data_folder() / "character/collada", folder / "rig");
    document = save_project(open_project(std::array{folder / "rig"}), folder / "hero.sinew.json").resolved;
    open({folder / "hero.sinew.json"});
    play_minutes(10);
    const Holdings early = holdings();
    play_minutes(50);
    const Holdings late = holdings();

    std::cout << "After 10 and 60 minutes: " << early.heap_bytes << " and " << late.heap_bytes << " bytes of heap; "
              << early.gl_objects << " and " << late.gl_objects << " OpenGL objects\n";
    EXPECT_GE(bench().player.scene().time(), 3599.0);
    EXPECT_GT(early.gl_objects, 0);
    EXPECT_EQ(late.gl_objects, early.gl_objects);
    // Keeping even a frame's length, at 16 bytes for each of 60,000 frames, would take about twice this.
    EXPECT_LT(late.heap_bytes - early.heap_bytes, 500'000);
}

}  // namespace
}  // namespace sinew::test
