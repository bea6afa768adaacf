#pragma once

#include <string_view>

#include "app/viewer/ui/geometry.h"

namespace sinew::viewer {

struct StateLook {
    ImU32 colour = 0;
    float weight = 0.0f;  ///< How brightly it is lit.
    bool is_selected = false;
    bool is_hovered = false;
};

void draw_state(const ui::Rect& box, std::string_view name, const StateLook& look);

/// A transition's line, from the edge of one state's box to the edge of another's.
struct Link {
    /// `lane` moves it to the right of its travel, in pixels, so that links between the same states lie apart.
    Link(const ui::Rect& from_box, const ui::Rect& to_box, float lane);

    /// The part that a fade has covered is lit; with a `progress` below 0, none is under way.
    void draw(ImU32 colour, float progress = -1.0f) const;

    ui::Point from;
    ui::Point to;
};

}  // namespace sinew::viewer
