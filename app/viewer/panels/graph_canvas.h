#pragma once

#include <optional>
#include <vector>

#include "app/viewer/editing/graph_edits.h"
#include "app/viewer/panels/state_box.h"
#include "app/viewer/ui/plots.h"

namespace sinew {
struct MachineView;
}  // namespace sinew

namespace sinew::viewer {

class Workbench;

/// A state machine as boxes and arrows. One more box, after the states, stands for "any state".
class GraphCanvas {
public:
    /// Fills the rest of the window with the selected machine, which must exist.
    void draw(Workbench& bench);

    void fit() { fitted_.reset(); }

private:
    struct Fit {
        NodePath machine;
        std::size_t states = 0;
        glm::vec2 size{0.0f};

        bool operator==(const Fit&) const = default;
    };

    enum class Drag { none, view, box, link };

    void arrange(const NodeSpec& machine, const NodePath& path);
    void place_boxes(const NodeSpec& machine, const NodePath& path, const ui::Rect& area);
    [[nodiscard]] ui::Rect box(int index) const;
    [[nodiscard]] ui::Rect port(int index) const;
    [[nodiscard]] std::vector<std::optional<Link>> links(const NodeSpec& machine) const;

    void find_hovered(const std::vector<std::optional<Link>>& links);
    void press(Workbench& bench);
    void drag();
    void release(Workbench& bench);
    void draw_links(const Workbench& bench, const NodeSpec& machine, const MachineView& live);
    void draw_boxes(const Workbench& bench, const NodeSpec& machine, const MachineView& live) const;

    std::optional<Fit> fitted_;
    ui::Plot view_;
    std::vector<glm::vec2> places_;    ///< By box, in the units of `NodeSpec::canvas`.
    std::vector<glm::vec2> arranged_;  ///< For the boxes that the document does not place.
    std::vector<std::string> arranged_names_;
    std::optional<NodePath> arranged_machine_;
    std::vector<float> widths_;
    int hovered_box_ = -1;
    int hovered_link_ = -1;
    Drag drag_ = Drag::none;
    int dragged_ = -1;
    glm::vec2 moved_{0.0f};  ///< How far the dragged box has come. The document hears of it on release.
};

}  // namespace sinew::viewer
