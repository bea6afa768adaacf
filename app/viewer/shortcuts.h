#pragma once

#include <array>
#include <cstddef>

namespace sinew::viewer {

class Files;
class Workbench;

enum class Screenshot { none, viewport, window };

struct ViewEntry {
    const char* title;
    const char* key;
    const char* summary;
};

/// In the order of `ViewMode`.
constexpr std::array<ViewEntry, 5> views{{{"Shaded", "F2", "The lit mesh"},
                                          {"Wireframe", "F3", "The mesh's triangles"},
                                          {"Overlay", "F4", "The skeleton over the mesh"},
                                          {"Skeleton", "F5", "The skeleton alone"},
                                          {"Skin", "F6", "A heat map of the chosen joint's skin weights"}}};

void set_view(Workbench& bench, std::size_t view);

/// Says which screenshot, if any, was asked for.
[[nodiscard]] Screenshot take_shortcuts(Workbench& bench);

/// Call it after the panels, which may have had an edit to finish.
void take_file_shortcuts(Files& files);

/// The list that F1 opens.
void draw_key_list(Workbench& bench);

}  // namespace sinew::viewer
