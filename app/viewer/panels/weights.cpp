#include <algorithm>
#include <cfloat>

#include <fmt/core.h>

#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/history_plot.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"
#include "sinew/project.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr float seconds_plotted = 6.0f;

std::string weight_name(const std::string& clip) {
    return std::string(setting::weight_prefix) + clip;
}

class WeightsPanel : public Panel {
    void draw(Workbench& bench) override {
        const auto now = static_cast<float>(bench.player.scene().time());
        Plot plot{{}, {now - seconds_plotted, 0.0f}, {now, 1.0f}};
        draw_speed(bench);
        draw_clips(bench, listed_clips(bench, plot));
        draw_upper_layers(bench, plot);

        const Rect well = reserve(-(2.0f * ImGui::GetFrameHeightWithSpacing() + ImGui::GetTextLineHeightWithSpacing()));
        tooltip(fmt::format("Each clip's weight over the last {} seconds", seconds_plotted));
        draw_well(well);
        plot.area = well.inset(px(4), px(5));
        draw_weight_history(bench, plot);
        draw_gait(inspect_gait(bench.actor().instance));
        draw_switches(bench);
    }

    /// The gaits, then whatever else has played lately or has been given a weight.
    static std::vector<std::string> listed_clips(const Workbench& bench, const Plot& plot) {
        std::vector<std::string> clips;
        const auto add = [&](const std::string& clip) {
            if (!clip.empty() && index_of(clips, clip) < 0) clips.push_back(clip);
        };
        for (const char* role : {"idle", "walk", "jog", "run"}) add(bench.project().resolved.role(role));
        for (const auto& held : bench.input.values) {
            if (held.first.starts_with(setting::weight_prefix)) add(held.first.substr(setting::weight_prefix.size()));
        }
        const Timeline& timeline = bench.player.timeline();
        const FrameLog& now = timeline.log(timeline.frame());
        for (const std::string& clip : clips_played(timeline, plot)) {
            if (clips.size() < 5 || weight_of(now, clip) > 0.0f) add(clip);
        }
        return clips;
    }

    static void draw_speed(Workbench& bench) {
        const float fastest = bench.description().gait_speeds().run;
        const Disabled disabled(fastest <= 0.0f || !bench.project().character.find_parameter("speed"));
        float speed = bench.input.value("speed", bench.actor().get("speed"));
        if (!slider("Speed", speed, {0.0f, std::max(fastest * 1.1f, 1e-3f), "%.2f m/s", colour::dim},
                    "Holds the speed, in metres a second. Walking or Escape lets go.")) {
            return;
        }
        if (bench.sets_graph_aside()) bench.hand_back_control();
        bench.hold("speed", std::max(speed, 0.0f));
    }

    static void draw_clips(Workbench& bench, const std::vector<std::string>& clips) {
        const Timeline& timeline = bench.player.timeline();
        const FrameLog frame = timeline.log(timeline.frame());
        const bool is_manual = variant_for(bench.input).is_manual && !bench.player.is_rewound();
        for (std::size_t i = 0; i < clips.size(); ++i) {
            const Id id(i);
            const float played = weight_of(frame, clips[i]);
            float weight = is_manual ? bench.input.value(weight_name(clips[i]), 0.0f) : played;
            const std::string tip = is_manual
                                        ? fmt::format("Scaled with the others to sum to 1, it plays at {:.2f}", played)
                                        : "Its share of the pose. Drag it to set the weights by hand.";
            if (!slider(clips[i], weight, {.colour = colour::series(clip_colour(bench, clips[i]))}, tip)) continue;
            start_manual(bench);
            bench.hold(weight_name(clips[i]), std::max(weight, 0.0f));
        }
        std::string added;
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (is_manual &&
            name_choice("Add clip", added, names_of(bench.description().clips), "Blend in another clip…")) {
            bench.hold(weight_name(added), 0.5f);
        }
    }

    static void draw_upper_layers(const Workbench& bench, const Plot& plot) {
        const Timeline& timeline = bench.player.timeline();
        const FrameLog& now = timeline.log(timeline.frame());
        for (std::size_t layer = 1; layer <= now.layers.size(); ++layer) {
            for (const std::string& clip : clips_played(timeline, plot, layer)) {
                const float weight = weight_of(now, clip, layer);
                const std::string name = fmt::format("{}: {}", now.layers[layer - 1].name, clip);
                meter(name, weight, fmt::format("{:.2f}", weight), colour::series(clip_colour(bench, clip)));
                name_last_item(name);
                tooltip("Its share of its layer");
            }
        }
    }

    /// From the weights as they are, so that nothing jumps.
    static void start_manual(Workbench& bench) {
        if (variant_for(bench.input).is_manual && bench.input.clip.empty()) return;
        const std::vector<ClipWeight> weights = base_weights(bench.actor());
        bench.hand_back_control();
        for (const ClipWeight& playing : weights) bench.hold(weight_name(playing.clip), playing.weight);
    }

    static void draw_gait(const GaitView& gait) {
        Rect line = reserve(ImGui::GetTextLineHeight());
        tooltip("The blended stride lasts one period. Its phase is 0 as the left foot lands, and 0.5 for the right.");
        Rect period = line.cut_left(std::round(line.width() * 0.5f));
        draw_text(period.cut_left(px(50)), "Period", {colour::dim});
        draw_text(period, gait.period > 0.0f ? fmt::format("{:.2f} s", gait.period) : "none");
        draw_text(line.cut_left(px(46)), "Phase", {colour::dim});
        draw_text(line.cut_left(px(36)), fmt::format("{:.2f}", gait.phase));
        if (line.width() < px(20)) return;
        const Rect track = line.inset(px(4), line.height() * 0.5f - px(1));
        canvas().AddRectFilled(track.min, track.max, colour::hovered);
        canvas().AddCircleFilled(track.at(gait.phase, 0.5f), px(4), colour::text);
    }

    static void draw_switches(Workbench& bench) {
        const float second_column = std::round(room().width() * 0.5f);
        bool is_manual = variant_for(bench.input).is_manual;
        if (toggle("Manual", is_manual, "Sets the graph aside and blends by the sliders. Walking or Escape ends it.")) {
            is_manual ? start_manual(bench) : bench.hand_back_control();
        }
        ImGui::SameLine(second_column);
        setting_toggle(bench, "Lock feet", setting::lock_feet, bench.description().post.lock_feet,
                       "Holds a planted foot where it landed");
        setting_toggle(
            bench, "Phase sync", setting::phase_sync, true,
            "Blends left steps only with left steps. Switch it off between a walk and a run to see the stumble.");
        ImGui::SameLine(second_column);
        setting_toggle(
            bench, "Blend period", setting::blend_period, true,
            "Gives the blended clips one stride length in time. Off, each keeps its own clock and they drift.");
    }
};

}  // namespace

std::unique_ptr<Panel> panels::weights() {
    return std::make_unique<WeightsPanel>();
}

}  // namespace sinew::viewer
