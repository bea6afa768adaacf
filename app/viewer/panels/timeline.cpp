#include <algorithm>
#include <cfloat>
#include <cmath>

#include <fmt/core.h>

#include "analysis/analysis.h"
#include "app/viewer/editing/clip_edits.h"
#include "app/viewer/panels/curve_lane.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "project/queries.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// The seconds that can be trimmed from; 0 for a clip of a pack, or one that is mirrored or reversed.
float source_length(const Project& project, int clip) {
    const ClipSpec* spec = project.resolved.find_clip(project.character.description().clips[clip].name);
    const int source = source_clip(project, clip);
    if (source < 0 || (spec && (spec->mirror || spec->reverse))) return 0.0f;
    const int authored = project.analysis->clips[source].source_index;
    return authored < 0 ? project.analysis->clips[source].facts.range.y : project.sources->clips[authored].raw.duration;
}

std::optional<float> playing_time(const Actor& actor, const std::string& clip) {
    for (const PlayingClip& playing : playing_clips(actor.instance)) {
        if (actor.instance.character().name(playing.clip) == clip) return playing.time;
    }
    return std::nullopt;
}

/// The selected clip, or else the one that weighs most.
int shown_clip(const Workbench& bench) {
    if (const int selected = clip_index(bench.project(), bench.selection.clip); selected >= 0) return selected;
    const std::vector<ClipWeight> weights = base_weights(bench.actor());
    const auto heaviest = std::ranges::max_element(weights, {}, &ClipWeight::weight);
    return heaviest == weights.end() ? -1 : clip_index(bench.project(), heaviest->clip);
}

class TimelinePanel : public Panel {
    void draw(Workbench& bench) override {
        const int index = shown_clip(bench);
        if (index < 0) return paragraph("Pick a clip in the Clips panel.");
        const Clip& clip = bench.description().clips[index];
        const float time = playing_time(bench.actor(), clip.name).value_or(0.0f);
        const float source = source_length(bench.project(), index);
        rate_ = frame_rate(bench.project(), index);
        draw_toolbar(bench, clip, time);

        Rect area = reserve(0.0f);
        lane_height_ = std::clamp((area.height() - px(34)) / 6.0f, px(18), px(28));
        const Rect trim = lane(area, "Trim", true);
        const Plot ruler{area.cut_top(px(22)), {}, {std::max(clip.duration, 1e-3f), 1.0f}};
        Plot played = ruler;
        played.area = {{trim.min.x, ruler.area.min.y}, {trim.max.x, ruler.area.max.y}};
        draw_ruler(played, rate_);
        const std::array feet{lane(area, "Left foot"), lane(area, "Right foot")};
        const Rect events = lane(area, "Events");
        lane_height_ = std::max(area.height(), lane_height_);
        const Rect curves = lane(area, "Curves");
        curves_.draw(bench, index, {curves, played.low, played.high});

        if (source > 0.0f)
            draw_trim(bench, clip, {trim, {}, {source, 1.0f}}, clip_facts(bench.project(), index)->range);
        draw_foot_downs(bench, clip, played, feet, source > 0.0f);
        draw_events(bench, clip, played, events);

        const Rect scrub{played.area.min, curves.max};
        hot_spot("scrub", scrub);
        name_last_item("Scrub");
        if (ImGui::IsItemActive()) bench.preview(clip.name, mouse_time(played));
        draw_playhead(scrub, played.x_of(time), colour::text);
    }

    Rect lane(Rect& area, const char* name, bool gap_after = false) const {
        Rect row = area.cut_top(lane_height_);
        area.cut_top(px(gap_after ? 5 : 2));
        draw_text(row.cut_left(px(72)), name, {colour::dim});
        draw_well(row);
        return row.inset(px(8), 0.0f);
    }

    /// On a frame, or with Shift on a millisecond.
    [[nodiscard]] float mouse_time(const Plot& plot) const {
        const float steps = ImGui::GetIO().KeyShift ? 1000.0f : rate_;
        return std::clamp(std::round(plot.to_value(ImGui::GetMousePos()).x * steps) / steps, 0.0f, plot.high.x);
    }

    /// A box for the frame and one for the seconds.
    bool time_boxes(const char* name, float& time, float duration) const {
        const std::string label = fmt::format("{} frame", name);
        float frame = time * rate_;
        ImGui::SetNextItemWidth(px(84));
        const bool by_frame = number_box(label.c_str(), frame, 0.2f, "frame %.0f", 0.0f, std::round(duration * rate_));
        tooltip(fmt::format("Of {:.0f}, at {:g} a second. Double-click to type one.", duration * rate_, rate_));
        if (by_frame) time = std::min(frame / rate_, duration);
        ImGui::SameLine(0.0f, px(4));
        ImGui::SetNextItemWidth(px(68));
        return number_box(name, time, 0.005f, "%.3f s", 0.0f, duration) || by_frame;
    }

    void draw_toolbar(Workbench& bench, const Clip& clip, float time) const {
        const bool is_playing = bench.input.clip == clip.name && !bench.input.values.contains(setting::clip_time);
        if (ImGui::Button(is_playing ? "Hold###play" : "Play###play", px(52, 0))) {
            bench.preview(clip.name, is_playing ? std::optional(time) : std::nullopt);
        }
        name_last_item("Play");
        ImGui::SameLine();
        ImGui::Dummy({std::min(text_width(clip.name, bold_font()), px(200)), ImGui::GetFrameHeight()});
        draw_text(last_item(), clip.name, {.font = bold_font()});
        ImGui::SameLine();
        if (float typed = time; time_boxes("Time", typed, clip.duration)) bench.preview(clip.name, typed);

        const Disabled disabled(!bench.project().analysis);
        CharacterFile& document = bench.editor.document();
        const ClipSpec* settings = document.find_clip(clip.name);
        const auto edit = [&](const char* what) -> ClipSpec& {
            bench.selection.clip = clip.name;
            bench.editor.changed(what);
            return document.edit_clip(clip.name);
        };
        RootMotion travel = settings ? settings->root_motion : RootMotion::automatic;
        const bool is_overridden = settings && (settings->range || settings->foot_downs || settings->loop);
        same_line_if_room(px(70));
        if (bool loops = clip.loops; toggle("Loop", loops, "A loop's seam is closed")) edit("set loop").loop = loops;
        same_line_if_room(px(190));
        ImGui::Dummy({px(86), ImGui::GetFrameHeight()});
        draw_text(last_item(), "Root motion", {colour::dim, Align::right});
        ImGui::SameLine();
        ImGui::SetNextItemWidth(px(90));
        if (enum_choice("Root motion", travel)) edit("set root motion").root_motion = travel;
        tooltip("steady travels in a line, full follows the path, in_place drops it, keep leaves it in the pose");
        same_line_if_room(px(84));
        if (button("Add event", "At the playhead")) edit("add event").events.push_back({"event", time});
        same_line_if_room(px(100));
        const Disabled nothing_to_reset(!is_overridden);
        if (button("Detect again", "Forgets this clip's trim, loop and contacts")) clear_timing(edit("detect again"));
    }

    /// Follows a drag of the last item, and gives the time once it is let go.
    std::optional<float> drag(const Plot& plot, float& time) {
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (ImGui::IsItemActivated()) dragged_to_.reset();
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2)))
            dragged_to_ = mouse_time(plot);
        if (!dragged_to_ || !(ImGui::IsItemActive() || ImGui::IsItemDeactivated())) return std::nullopt;
        time = *dragged_to_;
        show_tooltip(fmt::format("Frame {:.4g}, {:.3f} s", time * rate_, time));
        return ImGui::IsItemDeactivated() ? dragged_to_ : std::nullopt;
    }

    void draw_trim(Workbench& bench, const Clip& clip, const Plot& source, const glm::vec2 kept) {
        glm::vec2 range = kept;
        bool is_let_go = false;
        std::array<Rect, 2> grips;
        for (int end = 0; end < 2; ++end) {
            const char* name = end == 0 ? "Trim start" : "Trim end";
            const auto grip = [&] {
                return Rect::around({source.x_of(range[end]), source.area.centre().y}, {px(10), source.area.height()});
            };
            hot_spot(name, grip());
            name_last_item(name);
            tooltip("Drag to choose the seconds of the source that play");
            is_let_go |= drag(source, range[end]).has_value();
            grips[end] = grip().inset(px(2), px(1));
        }
        const Rect bar{grips[0].at(0.5f, 0.1f), grips[1].at(0.5f, 0.9f)};
        canvas().AddRectFilled(bar.min, bar.max, colour::selected);
        draw_text(bar, fmt::format("{:.2f} to {:.2f} of {:.2f} s", range.x, range.y, source.high.x),
                  {colour::text, Align::centre, small_font()});
        for (const Rect& grip : grips) canvas().AddRectFilled(grip.min, grip.max, colour::accent, px(2));
        if (!is_let_go || range.y - range.x < 0.02f) return;
        trim_clip(bench.editor.document().edit_clip(clip.name), kept, range);
        bench.selection.clip = clip.name;
        bench.editor.changed("trim clip");
    }

    void draw_foot_downs(Workbench& bench, const Clip& clip, const Plot& plot, const std::array<Rect, 2>& lanes,
                         bool can_edit) {
        if (clip.foot_downs.empty()) draw_text(lanes[0], "No steps were found", {colour::faint, {}, small_font()});
        for (std::size_t i = 0; i < clip.foot_downs.size(); ++i) {
            const Id id(i);
            float time = clip.foot_downs[i];
            const float y = lanes[i % 2].centre().y;
            hot_spot("foot", Rect::around({plot.x_of(time), y}, px(16, 18)));
            name_last_item(fmt::format("Foot {}", i));
            tooltip(fmt::format("The foot lands at {:.3f} s", time));
            if (can_edit && drag(plot, time)) {
                bench.editor.document().edit_clip(clip.name).foot_downs = moved_foot_down(clip, i, time);
                bench.selection.clip = clip.name;
                bench.editor.changed("move foot contact");
            }
            draw_diamond({plot.x_of(time), y}, px(7),
                         ImGui::IsItemHovered() ? colour::text : colour::series(i % 2 ? 2 : 1));
        }
    }

    void draw_events(Workbench& bench, const Clip& clip, const Plot& plot, const Rect& lane) {
        if (!bench.document().find_clip(clip.name)) return;
        std::vector<EventSpec>& events = bench.editor.document().edit_clip(clip.name).events;
        const Id scope("events");
        for (std::size_t i = 0; i < events.size(); ++i) {
            const Id id(i);
            float time = events[i].time;
            const bool is_clicked = hot_spot("event", Rect::around({plot.x_of(time), lane.centre().y}, px(16, 18)));
            name_last_item(fmt::format("Event {}", i));
            tooltip(fmt::format("{} at {:.3f} s\nDrag to move it, or click to edit it.", events[i].name, time));
            if (drag(plot, time)) {
                events[i].time = time;
                bench.editor.changed("move event");
            } else if (is_clicked) {
                ImGui::OpenPopup("event");
            }
            // A window may wrap round a loop's end.
            for (const float start : {time, clip.loops ? time - clip.duration : time}) {
                const glm::vec2 open = glm::clamp(glm::vec2(start, start + events[i].duration), 0.0f, clip.duration);
                canvas().AddRectFilled({plot.x_of(open.x), lane.min.y + px(3)}, {plot.x_of(open.y), lane.max.y - px(3)},
                                       colour::mix(colour::well, colour::warning, 0.35f), px(2));
            }
            draw_diamond({plot.x_of(time), lane.centre().y}, px(7), colour::warning);
            draw_text({{plot.x_of(time) + px(10), lane.min.y}, lane.max}, events[i].name,
                      {colour::text, {}, small_font()});
            popup("event", [&] {
                ImGui::SetNextItemWidth(px(160));
                if (name_box("Name", events[i].name)) bench.editor.changed("rename event");
                const auto row = [](const char* name) {
                    ImGui::SameLine();
                    text(name, colour::dim);
                };
                bool changed = time_boxes("Start", events[i].time, clip.duration);
                row("Start");
                changed |= time_boxes("Window", events[i].duration, clip.duration);
                row("Window");
                ImGui::SetNextItemWidth(px(156));
                changed |= number_box("Value", events[i].value, 0.05f, "%g");
                row("Value");
                if (changed) bench.editor.changed("edit event");
                if (!button("Delete")) return;
                events.erase(events.begin() + static_cast<std::ptrdiff_t>(i));
                bench.editor.changed("delete event");
                ImGui::CloseCurrentPopup();
            });
        }
    }

    float rate_ = 30.0f;  ///< The shown clip's frames a second.
    float lane_height_ = 0.0f;
    CurveLane curves_;
    std::optional<float> dragged_to_;
};

}  // namespace

std::unique_ptr<Panel> panels::timeline() {
    return std::make_unique<TimelinePanel>();
}

}  // namespace sinew::viewer
