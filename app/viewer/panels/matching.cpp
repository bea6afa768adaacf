#include <set>

#include <fmt/core.h>

#include "app/scene/matching_view.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/maths.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr int shown_candidates = 5;
constexpr float use_step = 0.1f;  // Seconds of a take that count as one piece.

void draw_costs(const MatchingNodeSpec& node, const MatchingView& view) {
    const float rows = shown_candidates + 2.2f;
    if (!begin_table("costs",
                     {{"Take", -1.0f},
                      {"Feet", 34.0f, "Where the feet are"},
                      {"Step", 34.0f, "How the feet move"},
                      {"Hips", 34.0f},
                      {"Path", 34.0f},
                      {"Face", 34.0f},
                      {"Cost", 38.0f, "Their sum"}},
                     rows * ImGui::GetFrameHeightWithSpacing()))
        return;
    const auto row = [&](const MatchingCandidate& each, ImU32 tint) {
        const std::string label = fmt::format("{} at {:.1f} s", node.takes[each.take].clip, each.time);
        next_cell();
        text(label, tint);
        tooltip(label);
        for (const float cost : each.costs) {
            next_cell();
            text(fmt::format("{:.1f}", cost), cost > 0.4f * each.cost ? colour::warning : colour::dim);
        }
        next_cell();
        text(fmt::format("{:.1f}", each.cost), tint);
    };
    row(view.playing, colour::accent);
    for (const MatchingCandidate& each : view.candidates) row(each, colour::text);
    ImGui::EndTable();
}

void draw_coverage(const TakeCoverage& coverage, const MatchingView& view) {
    Rect area = reserve(px(190));
    const Rect turns = area.cut_bottom(px(18));
    const Rect speeds = area.cut_left(px(56));
    const glm::vec2 cells(TakeCoverage::turn_cells, TakeCoverage::speed_cells);
    // Left turns are on the left.
    const auto cell = [&](const glm::ivec2& at) {
        const glm::vec2 corner = 1.0f - glm::vec2(at + 1) / cells;
        return Rect{area.at(corner.x, corner.y), area.at(corner.x + 1.0f / cells.x, corner.y + 1.0f / cells.y)}.inset(
            1, 1);
    };
    draw_well(area);
    for (int row = 0; row < TakeCoverage::speed_cells; ++row) {
        for (int column = 0; column < TakeCoverage::turn_cells; ++column) {
            const float seconds = coverage.seconds[row][column];
            const Rect box = cell({column, row});
            const float plenty = std::min(0.15f + 0.2f * std::log1p(seconds), 1.0f);
            if (seconds > 0.0f) canvas().AddRectFilled(box.min, box.max, colour::faded(colour::good, plenty));
        }
        if (row % 2 == 0)
            canvas().AddText(Point(speeds.min.x, cell({0, row}).min.y), colour::dim,
                             fmt::format("{:.1f} m/s", coverage.speed_step * static_cast<float>(row)).c_str());
    }
    for (const auto& [share, label] : {std::pair(0.0f, "180°/s left"), {0.5f, "straight"}, {1.0f, "180°/s right"}})
        canvas().AddText(Point(area.at(share, 0.0f).x - share * ImGui::CalcTextSize(label).x, turns.min.y), colour::dim,
                         label);

    const auto wished = coverage.cell_at(glm::distance(view.wished[1].position, view.wished[2].position) / course_step,
                                         glm::degrees(view.wished[2].heading - view.wished[1].heading) / course_step);
    if (view.is_playing && wished)
        canvas().AddRect(cell(*wished).min, cell(*wished).max, colour::accent, 0.0f, 0, px(2));
}

class MatchingPanel : public Panel {
    void draw(Workbench& bench) override {
        const Actor& actor = bench.actor();
        const std::optional<MatchingView> view = matching_of(actor, shown_candidates);
        if (!view)
            return paragraph(
                "Nothing is being matched. Open a folder of motion capture, or the scene Motion matching.");
        const MatchingNodeSpec& node = *find_matching_node(actor.description().graph)->as<MatchingNodeSpec>();
        if (node.takes != takes_) survey(actor.description(), node);
        const TakeSpec& take = node.takes[view->playing.take];
        if (view->is_playing && take.tag.empty())
            used_.emplace(view->playing.take, static_cast<int>(view->playing.time / use_step));

        figure("Playing", view->is_playing ? fmt::format("{} at {:.1f} s", take.clip, view->playing.time) : "a loop");
        figure("Rate", fmt::format("{:.2f}", view->rate), "Takes play a little faster or slower to meet the speed");
        figure("Jumps", std::to_string(view->jumps), "Since it last set off");
        const float share = std::min(use_step * static_cast<float>(used_.size()) / std::max(seconds_, use_step), 1.0f);
        meter("Used", share, fmt::format("{:.1f}% of {:.0f} s", 100.0f * share, seconds_), colour::accent);
        tooltip("Of the takes with no tag, while this panel has been open");
        heading("Playing on, and the best of each take");
        draw_costs(node, *view);
        heading("Speed against turn rate");
        draw_coverage(coverage_, *view);
        paragraph("Dark cells have no takes. The framed one is what is asked for.");
    }

    void survey(const Description& description, const MatchingNodeSpec& node) {
        takes_ = node.takes;
        coverage_ = coverage_of(description, node);
        used_.clear();
        seconds_ = 0.0f;
        for (const TakeSpec& take : takes_) {
            if (take.tag.empty())
                seconds_ += take.range ? take.range->y - take.range->x : description.find_clip(take.clip)->duration;
        }
    }

    void decorate(const Workbench& bench, DrawList& list) override { draw_courses(bench.actor(), list); }

    std::vector<TakeSpec> takes_;
    TakeCoverage coverage_;
    std::set<std::pair<int, int>> used_;
    float seconds_ = 0.0f;
};

}  // namespace

std::unique_ptr<Panel> panels::matching() {
    return std::make_unique<MatchingPanel>();
}

}  // namespace sinew::viewer
