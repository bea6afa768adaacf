#include <algorithm>
#include <cfloat>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

struct TreeRow {
    int joint = 0;
    int depth = 0;
    bool has_children = false;
};

/// Depth first, without hidden helpers or what is folded away.
std::vector<TreeRow> tree_rows(const Skeleton& skeleton, const std::set<int>& folded) {
    std::vector<std::vector<int>> children(skeleton.joint_count());
    std::vector<TreeRow> waiting;
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        if (skeleton.parents[joint] == no_joint) {
            waiting.push_back({joint});
        } else {
            children[skeleton.parents[joint]].push_back(joint);
        }
    }
    std::vector<TreeRow> rows;
    while (!waiting.empty()) {
        const TreeRow row = waiting.back();
        waiting.pop_back();
        const bool is_shown = !skeleton.hidden[row.joint];
        if (is_shown) rows.push_back({row.joint, row.depth, !children[row.joint].empty()});
        if (folded.contains(row.joint)) continue;
        for (const int child : children[row.joint]) waiting.push_back({child, row.depth + (is_shown ? 1 : 0)});
    }
    return rows;
}

/// Parts apply in order, so a subtree's must come after those of the joints above it.
void set_part(MaskSpec& mask, const Skeleton& skeleton, const MaskPartSpec& part) {
    std::erase_if(mask.parts, [&](const MaskPartSpec& other) { return other.joint == part.joint; });
    const auto first_below = std::ranges::find_if(mask.parts, [&](const MaskPartSpec& other) {
        const int joint = skeleton.find_joint(other.joint);
        return joint >= 0 && skeleton.is_under(joint, skeleton.find_joint(part.joint));
    });
    mask.parts.insert(first_below, part);
}

class JointsPanel : public Panel {
    void draw(Workbench& bench) override {
        const Skeleton& skeleton = bench.description().skeleton;
        ImGui::SetNextItemWidth(-FLT_MIN);
        text_box("Search", search_, "Search joints");
        MaskSpec* mask = draw_mask_bar(bench);
        weights_.clear();
        if (mask) {
            if (const int built = index_of(names_of(bench.description().graph.masks), mask->name); built >= 0) {
                weights_ = mask_weights(bench.description().graph.masks[built], bench.project().character);
            }
            draw_part(bench, *mask);
        }

        std::vector<TreeRow> rows = tree_rows(skeleton, search_.empty() ? folded_ : std::set<int>{});
        std::erase_if(rows, [&](const TreeRow& row) { return !matches(skeleton.names[row.joint], search_); });
        region("tree", {}, [&] {
            const auto chosen = std::ranges::find(rows, bench.look.joint, &TreeRow::joint);
            if (std::exchange(last_joint_, bench.look.joint) != bench.look.joint && chosen != rows.end()) {
                const float y = static_cast<float>(chosen - rows.begin()) * ImGui::GetTextLineHeightWithSpacing();
                ImGui::SetScrollY(y - 0.5f * ImGui::GetWindowHeight());
            }
            for_visible_rows(rows.size(), [&](int row) { draw_row(bench, rows[row], mask); });
        });
    }

    void decorate(const Workbench& bench, DrawList& list) override {
        const Actor& actor = bench.actor();
        if (list.figures.empty() || list.view == ViewMode::weights ||
            std::ssize(weights_) != actor.description().skeleton.joint_count())
            return;
        list.figures.front().heat = weights_;
    }

    MaskSpec* draw_mask_bar(Workbench& bench) {
        GraphSpec& graph = bench.editor.document().graph;
        const std::vector<std::string> names = names_of(graph.masks);
        if (index_of(names, mask_) < 0) mask_.clear();
        ImGui::SetNextItemWidth(room().width() - px(94));
        name_choice("Mask", mask_, names, "No mask shown");
        ImGui::SameLine();
        if (button("New mask", "Per-joint weights, for a layer or an overlay")) {
            mask_ = graph.masks.emplace_back(MaskSpec{.name = unique_name("mask", names)}).name;
            bench.editor.changed("add mask");
        }
        const int index = index_of(names_of(graph.masks), mask_);
        if (index < 0) return nullptr;

        std::string name = mask_;
        ImGui::SetNextItemWidth(room().width() - px(94));
        if (name_box("Mask name", name) && rename_mask(graph, index, name)) {
            mask_ = name;
            bench.editor.changed("rename mask");
        }
        ImGui::SameLine();
        if (!button("Delete", "What used it then reaches every joint")) return &graph.masks[index];
        remove_mask(graph, index);
        bench.editor.changed("delete mask");
        return nullptr;
    }

    [[nodiscard]] float weight_at(int joint) const { return joint < std::ssize(weights_) ? weights_[joint] : 0.0f; }

    void draw_part(Workbench& bench, MaskSpec& mask) const {
        const Skeleton& skeleton = bench.description().skeleton;
        const int joint = bench.look.joint;
        if (joint < 0 || joint >= skeleton.joint_count()) {
            ImGui::AlignTextToFramePadding();
            return text("Click a box to switch a joint and all below it.", colour::dim);
        }
        const auto own = std::ranges::find(mask.parts, skeleton.names[joint], &MaskPartSpec::joint);
        MaskPartSpec part = own != mask.parts.end() ? *own : MaskPartSpec{skeleton.names[joint], weight_at(joint)};
        auto feather = static_cast<float>(part.feather);
        ImGui::SetNextItemWidth(px(96));
        bool changed = number_box("Feather", feather, 0.05f, "feather %.0f", 0.0f, 32.0f);
        tooltip("The number of joints over which it ramps to this weight");
        ImGui::SameLine();
        changed |= slider("From " + part.joint + " down", part.weight);
        if (!changed) return;
        part.feather = static_cast<int>(feather);
        set_part(mask, skeleton, part);
        bench.editor.changed("edit mask");
    }

    void draw_row(Workbench& bench, const TreeRow& row, MaskSpec* mask) {
        const Skeleton& skeleton = bench.description().skeleton;
        const std::string& name = skeleton.names[row.joint];
        Rect line = room().cut_top(ImGui::GetTextLineHeight());
        const Rect box = mask ? line.cut_left(px(20)) : Rect{};
        line.min.x += search_.empty() ? std::min(px(10) * static_cast<float>(row.depth), line.width() * 0.5f) : 0.0f;
        const Rect fold = line.cut_left(px(14));

        const bool is_clicked = ImGui::Selectable("##joint", bench.look.joint == row.joint);
        name_area(name, line);
        const float mouse_x = ImGui::GetMousePos().x;
        if (is_clicked && row.has_children && mouse_x >= fold.min.x && mouse_x < fold.max.x) {
            if (!folded_.insert(row.joint).second) folded_.erase(row.joint);
        } else if (is_clicked) {
            last_joint_ = bench.look.joint = row.joint;
        }
        if (is_clicked && mask && mouse_x < box.max.x) {
            std::erase_if(mask->parts, [&](const MaskPartSpec& part) {
                const int joint = skeleton.find_joint(part.joint);
                return joint >= 0 && skeleton.is_under(joint, row.joint);
            });
            set_part(*mask, skeleton, {name, weight_at(row.joint) > 0.5f ? 0.0f : 1.0f});
            bench.editor.changed("edit mask");
        }

        if (mask) {
            const Rect tick = Rect::around(box.centre(), px(12, 12));
            canvas().AddRectFilled(tick.min, tick.max,
                                   colour::mix(colour::hovered, colour::warning, weight_at(row.joint)), px(3));
            name_area("Box of " + name, tick);
            draw_text(line.cut_right(px(40)), fmt::format("{:.2f}", weight_at(row.joint)), {colour::dim, Align::right});
        }
        const Rect arrow = Rect::around(fold.centre(), px(7, 7));
        if (folded_.contains(row.joint)) {
            canvas().AddTriangleFilled(arrow.at(0.15f, 0), arrow.at(0.9f, 0.5f), arrow.at(0.15f, 1), colour::dim);
        } else if (row.has_children) {
            canvas().AddTriangleFilled(arrow.at(0, 0.15f), arrow.at(1, 0.15f), arrow.at(0.5f, 0.9f), colour::faint);
        }
        if (!draw_text(line, name)) tooltip(name);
    }

    std::string search_;
    std::string mask_;
    std::vector<float> weights_;  ///< Of the shown mask, by joint.
    std::set<int> folded_;
    int last_joint_ = -1;
};

}  // namespace

std::unique_ptr<Panel> panels::joints() {
    return std::make_unique<JointsPanel>();
}

}  // namespace sinew::viewer
