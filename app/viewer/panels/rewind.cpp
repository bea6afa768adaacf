#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "app/viewer/panels/history_plot.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/top_bar.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

using FigureOf = float (*)(const FrameLog&);

/// Calls `run` with the first and last frames of each stretch along `plot` over which `key` stays the same.
template <class Key, class Run>
void for_each_run(const Timeline& timeline, const Plot& plot, const Key& key, const Run& run) {
    const long last = last_frame_along(timeline, plot);
    for (long start = timeline.frame_at(plot.low.x), end = start; start < last; start = end) {
        while (end < last && key(timeline.log(end)) == key(timeline.log(start))) ++end;
        const auto x_of = [&](long frame) { return plot.x_of(static_cast<float>(timeline.log(frame).time)); };
        run(timeline.log(start),
            Rect{{std::max(x_of(start), plot.area.min.x), plot.area.min.y}, {x_of(end), plot.area.max.y}});
    }
}

class RewindPanel : public Panel {
    void draw(Workbench& bench) override {
        draw_toolbar(bench);
        const Timeline& timeline = bench.player.timeline();
        Rect area = reserve(0.0f);
        const Rect track{area.min + Point(px(150), 0.0f), area.max};
        scrub(bench, track);

        const FrameLog& now = timeline.log(timeline.frame());
        const float spare =
            std::max(area.height() - px(18 + 20 + 16 + 14 + 7 * 2) - px(18) * now.layers.size(), px(36));
        draw_ruler(lane(area, px(18), "", fmt::format("{:.2f} s", now.time), false));
        draw_states(bench, lane(area, px(20), "State", now.state), 0);
        for (int layer = 1; layer <= std::ssize(now.layers); ++layer)
            draw_states(bench, lane(area, px(16), now.layers[layer - 1].name, state_on(now, layer)), layer);
        Plot weights = lane(area, spare * 0.4f, "Weights", heaviest(now));
        weights.area = weights.area.inset(0.0f, px(2));
        draw_weight_history(bench, weights);
        draw_contacts(timeline, lane(area, px(16), "Contacts", ""));
        draw_events(timeline, lane(area, px(14), "Events", now.events.empty() ? "" : now.events.front()));
        draw_figure(
            bench, lane(area, spare * 0.3f, "Foot slide", fmt::format("{:.2f} m/s", now.slide.value_or(0.0f))),
            [](const FrameLog& frame) { return frame.slide.value_or(0.0f); }, 0.1f, colour::series(4));
        draw_figure(
            bench, lane(area, spare * 0.3f, "Jolt", fmt::format("{:.0f} m/s²", now.jolt)),
            [](const FrameLog& frame) { return frame.jolt; }, 10.0f, colour::series(5));

        const Plot whole{track, {start_, 0.0f}, {start_ + span_, 1.0f}};
        draw_playhead(track, std::min(whole.x_of(static_cast<float>(now.time)), track.max.x - px(1)), colour::text);
    }

    static std::string heaviest(const FrameLog& frame) {
        const auto found = std::ranges::max_element(frame.weights, {}, &ClipWeight::weight);
        return found == frame.weights.end() ? "" : fmt::format("{:.2f} {}", found->weight, found->clip);
    }

    static void draw_toolbar(Workbench& bench) {
        if (ImGui::Button(bench.is_paused ? "Play###pause" : "Pause###pause", px(58, 0))) bench.is_paused ^= true;
        name_last_item("Pause");
        const bool is_past = bench.player.is_rewound() || bench.player.ghost();
        {
            const Disabled disabled(!is_past);
            ImGui::SameLine();
            if (button("Go live", "Back to the latest frame (Escape)")) bench.go_live();
            ImGui::SameLine();
            if (primary_button("Replay against ghost",
                               "Scrub back, change any setting, then press this: the same input plays again from "
                               "there, beside a ghost of the old result")) {
                bench.replay_against_ghost();
            }
        }
        same_line_if_room(px(124));
        if (button("Save recording…", "For sinew play --replay")) browse_to_save_recording(bench);
        same_line_if_room(px(110));
        constexpr std::array rates{1.0f, 0.5f, 0.25f, 0.1f};
        constexpr std::array labels{"Full speed", "Half speed", "Quarter speed", "Tenth speed"};
        int rate = static_cast<int>(std::ranges::find(rates, bench.time_scale) - rates.begin());
        ImGui::SetNextItemWidth(px(124));
        if (choice("Rate", rate, labels)) bench.time_scale = rates[rate];
        same_line_if_room(px(104));
        toggle("Footprints", bench.look.footprints);
        same_line_if_room(px(72));
        toggle("Trails", bench.look.trails, "Of the selected joint, or else of the hands, the feet and the head");
        same_line_if_room(px(112));
        toggle("Onion skins", bench.look.onion_skins);
    }

    void scrub(Workbench& bench, const Rect& track) {
        const Timeline& timeline = bench.player.timeline();
        const auto time_of = [&](long frame) { return static_cast<float>(timeline.log(frame).time); };
        const float first = time_of(timeline.first_frame());
        const float last = time_of(timeline.last_frame());
        hot_spot("scrub", track);
        name_last_item("Scrub");
        const float share = (ImGui::GetMousePos().x - track.min.x) / std::max(track.width(), 1.0f);
        if (ImGui::IsItemActive()) bench.rewind_to(timeline.frame_at(start_ + span_ * share));
        if (const float wheel = ImGui::GetIO().MouseWheel; ImGui::IsItemHovered() && wheel != 0.0f) {
            const float pivot = start_ + span_ * share;
            zoomed_span_ = std::clamp(span_ * std::pow(0.8f, wheel), 0.25f, 1.0f + last - first);
            start_ = pivot - *zoomed_span_ * share;
            if (*zoomed_span_ >= last - first) zoomed_span_.reset();
        }
        span_ = zoomed_span_.value_or(std::max(last - first, 1.0f));
        const float now = time_of(timeline.frame());
        start_ = std::max(std::min(std::clamp(start_, now - span_, now), last - span_), first);
    }

    Plot lane(Rect& area, float height, std::string_view name, const std::string& value, bool has_well = true) const {
        Rect row = area.cut_top(std::floor(height));
        area.cut_top(px(2));
        Rect words = row.cut_left(px(150));
        words.max.x -= px(8);
        draw_text(words.cut_left(text_width(name, small_font()) + px(6)), name, {colour::dim, {}, small_font()});
        draw_text(words, value, {colour::text, Align::right, small_font()});
        name_area(fmt::format("Lane {}", name), row);
        if (has_well) draw_well(row);
        return {row, {start_, 0.0f}, {start_ + span_, 1.0f}};
    }

    /// For a layer that is no state machine, its heaviest clip.
    static std::string state_on(const FrameLog& frame, int layer) {
        if (layer == 0 || layer > std::ssize(frame.layers)) return layer == 0 ? frame.state : "";
        const LayerLog& log = frame.layers[layer - 1];
        if (!log.state.empty() || log.weights.empty()) return log.state;
        return std::ranges::max_element(log.weights, {}, &ClipWeight::weight)->clip;
    }

    static void draw_states(const Workbench& bench, const Plot& plot, int layer) {
        const NodeSpec* machine = find_node(bench.description().graph, {layer});
        const auto state_of = [layer](const FrameLog& frame) { return state_on(frame, layer); };
        for_each_run(bench.player.timeline(), plot, state_of, [&](const FrameLog& frame, const Rect& run) {
            const int state = machine ? find_state(*machine, state_of(frame)) : -1;
            const ImU32 ink = state < 0 ? colour::faint : colour::series(state);
            canvas().AddRectFilled(run.min, run.max, colour::mix(colour::well, ink, 0.45f), px(2));
            if (run.width() > px(30))
                draw_text(run.inset(px(4), 0.0f), state_of(frame), {colour::text, {}, small_font()});
        });
    }

    static void draw_contacts(const Timeline& timeline, const Plot& plot) {
        const std::size_t feet = timeline.log(timeline.frame()).feet.size();
        for (std::size_t foot = 0; foot < feet; ++foot) {
            const auto is_down = [&](const FrameLog& frame) {
                return foot < frame.feet.size() && frame.feet[foot].is_down;
            };
            for_each_run(timeline, plot, is_down, [&](const FrameLog& frame, const Rect& run) {
                if (!is_down(frame)) return;
                const float share = 1.0f / static_cast<float>(feet);
                const float top = share * static_cast<float>(foot);
                canvas().AddRectFilled(run.at(0.0f, top + 0.15f * share), run.at(1.0f, top + 0.85f * share),
                                       colour::series(foot % 2 ? 2 : 1));
            });
        }
    }

    static void draw_events(const Timeline& timeline, const Plot& plot) {
        for (long frame = timeline.frame_at(plot.low.x), last = last_frame_along(timeline, plot); frame <= last;
             ++frame) {
            const FrameLog& log = timeline.log(frame);
            for (const std::string& event : log.events) {
                const Point at(plot.x_of(static_cast<float>(log.time)), plot.area.centre().y);
                const bool is_step = event.starts_with("foot_down");
                draw_diamond(at, px(is_step ? 3 : 5), is_step ? colour::dim : colour::warning);
                if (ImGui::IsWindowHovered() && Rect::around(at, px(8, 12)).contains(ImGui::GetMousePos())) {
                    show_tooltip(fmt::format("{} at {:.2f} s", event, log.time));
                }
            }
        }
    }

    /// Scaled to its largest value, or to `min_top`. The ghost's is drawn behind it.
    static void draw_figure(const Workbench& bench, Plot plot, FigureOf figure_of, float min_top, ImU32 ink) {
        const std::vector<glm::vec2> points = history(bench.player.timeline(), plot, figure_of);
        const Timeline* ghost = bench.player.ghost();
        const std::vector<glm::vec2> old_points = ghost ? history(*ghost, plot, figure_of) : std::vector<glm::vec2>{};
        plot.high.y = min_top;
        for (const auto* curve : {&points, &old_points}) {
            for (const glm::vec2& point : *curve) plot.high.y = std::max(plot.high.y, point.y);
        }
        const Rect well = std::exchange(plot.area, plot.area.inset(0.0f, px(2)));
        draw_curve(plot, old_points, colour::faint);
        draw_curve(plot, points, ink, 0.2f);
        draw_text(well.inset(px(4), 0.0f).cut_top(px(15)), fmt::format("{:.3g}", plot.high.y),
                  {colour::faint, {}, small_font()});
    }

    float start_ = 0.0f;  ///< The seconds in view.
    float span_ = 1.0f;
    std::optional<float> zoomed_span_;
};

}  // namespace

std::unique_ptr<Panel> panels::rewind() {
    return std::make_unique<RewindPanel>();
}

}  // namespace sinew::viewer
