#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/viewer/job.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "compress/compress.h"
#include "project/queries.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr std::array precisions{1e-5f, 3e-5f, 1e-4f, 3e-4f, 1e-3f, 3e-3f, 1e-2f, 3e-2f};

struct Trial {
    float precision = 0.0f;
    float error = 0.0f;
    std::size_t bytes = 0;
    Character character;  ///< Plays the compressed clip alone, at the time that it is told.
};

struct Sweep {
    std::size_t raw_bytes = 0;  ///< As floats.
    std::vector<Trial> trials;
};

Sweep sweep_precisions(const Project& project, int index, Progress& progress) {
    Description description = project.character.description();
    Clip& clip = description.clips[index];
    const RawClip raw = raw_clip(project, index);
    Sweep sweep{raw.transforms.size() * sizeof(Transform) + raw.channel_values.size() * sizeof(float)};
    for (std::size_t i = 0; i < precisions.size() && !progress.cancelled; ++i) {
        progress.set(static_cast<float>(i) / precisions.size(), clip.name);
        const CompressedClip compressed =
            try_precision(raw, description.skeleton, *description.model, precisions[i], clip.is_additive());
        clip.samples = compressed.samples;
        sweep.trials.push_back({precisions[i], compressed.error, compressed.bytes,
                                make_variant(make_character(description), {.clip = clip.name, .holds_clip = true})});
    }
    return sweep;
}

std::string millimetres(float metres) {
    return fmt::format("{:.2g} mm", metres * 1000.0f);
}

class CompressionPanel : public Panel {
    void draw(Workbench& bench) override {
        const std::vector<Clip>& clips = bench.description().clips;
        if (clips.empty()) return paragraph("There are no clips to compress.");
        int index = clip_index(bench.project(), bench.selection.clip);
        if (index < 0) index = std::max(clip_index(bench.project(), bench.document().role("walk")), 0);
        clip_ = clips[index].name;
        update_sweep(bench, index);

        region("figures", {std::min(px(290), room().width() * 0.5f), 0.0f}, [&] { draw_figures(bench); });
        ImGui::SameLine();
        const Rect area = reserve(0.0f);
        draw_well(area);
        if (sweep_) return draw_curve_of_trials(bench, area);
        const std::string words = job_ ? fmt::format("Compressing… {:.0f}%", job_->progress().done * 100.0f) : "";
        draw_text(area, words, {colour::dim, Align::centre});
    }

    void update_sweep(Workbench& bench, int index) {
        const std::shared_ptr<ClipSlot>& samples = bench.description().clips[index].samples;
        if (samples != swept_samples_) {
            sweep_.reset();
            if (job_) job_->cancel();
        }
        if (job_ && job_->is_done()) {
            if (!job_->is_cancelled()) bench.shell.attempt([&] { sweep_ = job_->take(); });
            if (job_->is_cancelled()) swept_samples_.reset();
            job_.reset();
        }
        if (job_ || samples == swept_samples_) return;
        swept_samples_ = samples;
        job_.emplace([project = bench.editor.project(), index](Progress& progress) {
            return sweep_precisions(*project, index, progress);
        });
    }

    void draw_figures(Workbench& bench) {
        std::string clip = clip_;
        caption("Clip");
        if (name_choice("Clip", clip, names_of(bench.description().clips))) bench.preview(clip);
        if (!sweep_) return;
        const Trial& trial = sweep_->trials[chosen_];
        figure("Precision asked", millimetres(trial.precision), "What sinew bake --precision takes, there in metres");
        figure("Error at the skin", millimetres(trial.error), "The largest over every frame, through the hierarchy");
        figure("Size", bytes_text(trial.bytes));
        figure("Smaller than floats",
               fmt::format("{:.1f} times", static_cast<double>(sweep_->raw_bytes) / static_cast<double>(trial.bytes)));
        bool compares = bench.input.clip == clip_;
        if (toggle("Play over the original's ghost", compares))
            compares ? bench.preview(clip_) : bench.hand_back_control();
        slider("Magnify the error", magnification_, {1.0f, 100.0f, "×%.0f"}, "In the picture only");
    }

    void draw_curve_of_trials(Workbench& bench, const Rect& area) {
        const std::vector<Trial>& trials = sweep_->trials;
        const auto point_of = [](const Trial& trial) {
            return glm::vec2(std::log10(std::clamp(trial.error, 1e-6f, 0.1f)), static_cast<float>(trial.bytes));
        };
        const auto largest = static_cast<float>(std::ranges::max(trials, {}, &Trial::bytes).bytes);
        const Plot plot{{area.min + Point(px(62, 22)), area.max - Point(px(30, 26))}, {-6.0f, 0.0f}, {-1.0f, largest}};
        draw_axes(plot, area);
        for (std::size_t i = 1; i < trials.size(); ++i) {
            canvas().AddLine(plot.to_screen(point_of(trials[i - 1])), plot.to_screen(point_of(trials[i])),
                             colour::accent, px(1.5f));
        }
        for (std::size_t i = 0; i < trials.size(); ++i) {
            const Id id(i);
            const Point centre = plot.to_screen(point_of(trials[i]));
            if (hot_spot("trial", Rect::around(centre, px(22, 22)))) {
                chosen_ = i;
                bench.preview(clip_);
            }
            name_last_item(millimetres(trials[i].precision));
            tooltip(fmt::format("{} at {} of error. Click to play it.", bytes_text(trials[i].bytes),
                                millimetres(trials[i].error)));
            canvas().AddCircleFilled(centre, px(i == chosen_ ? 6 : 4), i == chosen_ ? colour::warning : colour::accent);
        }
    }

    static void draw_axes(const Plot& plot, const Rect& area) {
        const TextStyle label{colour::dim, Align::centre, small_font()};
        for (int power = -6; power <= -1; ++power) {
            const float x = std::round(plot.x_of(static_cast<float>(power)));
            canvas().AddLine({x, plot.area.min.y}, {x, plot.area.max.y}, colour::control);
            draw_text(Rect::around({x, plot.area.max.y + px(13)}, px(70, 14)),
                      fmt::format("{:g} mm", std::pow(10.0, power + 3)), label);
        }
        for (const float share : {0.0f, 0.5f, 1.0f}) {
            const float y = std::round(plot.area.at(0.0f, 1.0f - share).y);
            canvas().AddLine({plot.area.min.x, y}, {plot.area.max.x, y}, colour::control);
            draw_text(Rect::around({area.min.x + px(31), y}, px(58, 14)),
                      bytes_text(static_cast<std::size_t>(plot.high.y * share)), label);
        }
        draw_text(Rect(area).cut_top(px(20)), "Size against error at the skin", label);
    }

    void decorate(const Workbench& bench, DrawList& list) override {
        const Actor& original = bench.actor();
        const std::vector<PlayingClip> playing = playing_clips(original.instance);
        if (!sweep_ || bench.input.clip != clip_ || playing.size() != 1 || list.figures.empty()) return;
        Actor compressed(sweep_->trials[chosen_].character);
        compressed.set(setting::clip_time, playing.front().time);
        compressed.instance.update(0.0);
        compressed.evaluate(nullptr);
        const std::span<const Affine> palette = compressed.instance.palette();

        Figure ghost = list.figures.front();
        if (palette.size() != ghost.palette.size()) return;
        for (std::size_t slot = 0; slot < palette.size(); ++slot) {
            for (std::size_t row = 0; row < 3; ++row) {
                glm::vec4& shown = list.figures.front().palette[slot].rows[row];
                shown += (palette[slot].rows[row] - shown) * magnification_;
            }
        }
        ghost.tint = {1.0f, 0.5f, 0.12f};
        ghost.opacity = 0.35f;
        list.figures.push_back(std::move(ghost));
    }

    std::string clip_;
    std::shared_ptr<ClipSlot> swept_samples_;
    std::optional<Job<Sweep>> job_;
    std::optional<Sweep> sweep_;
    std::size_t chosen_ = std::ranges::find(precisions, default_precision) - precisions.begin();
    float magnification_ = 1.0f;
};

}  // namespace

std::unique_ptr<Panel> panels::compression() {
    return std::make_unique<CompressionPanel>();
}

}  // namespace sinew::viewer
