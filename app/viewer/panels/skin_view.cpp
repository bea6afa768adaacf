#include "app/viewer/panels/skin_view.h"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/skin_faults.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"
#include "project/queries.h"
#include "sinew/names.h"
#include "sinew/skinning.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// After the first, in the order of `SkinFault`.
constexpr std::array skin_views{"Materials", "Influence count", "Error of four weights", "Stretch", "Lost volume"};

/// Slate, blue, green, yellow and red, as in the weights view.
ImU32 heat_colour(float share) {
    constexpr std::array stops{IM_COL32(82, 89, 103, 255), IM_COL32(25, 110, 206, 255), IM_COL32(56, 200, 69, 255),
                               IM_COL32(237, 206, 25, 255), IM_COL32(228, 39, 25, 255)};
    const float place = std::clamp(share, 0.0f, 1.0f) * 4.0f;
    const int before = std::min(static_cast<int>(place), 3);
    return colour::mix(stops[before], stops[before + 1], place - static_cast<float>(before));
}

std::string value_text(int view, float value) {
    const auto fault = static_cast<SkinFault>(view - 1);
    if (fault == SkinFault::influences) return fmt::format("{:.0f}", value);
    return fault == SkinFault::weight_error ? length_text(value) : fmt::format("{:.0f}%", 100.0f * value);
}

/// The rest pose's, then some from all through the clip.
std::vector<std::vector<Affine>> palettes_of(const Project& project, int clip) {
    const Description& description = project.character.description();
    std::vector<std::vector<Affine>> palettes;
    const auto add = [&](std::span<const Transform> pose) {
        fill_palette(*description.model, to_model_space(description.skeleton, pose),
                     palettes.emplace_back(description.model->skin.size()));
    };
    add(description.skeleton.rest);
    if (clip < 0 || description.clips[clip].is_additive()) return palettes;
    constexpr int most_poses = 64;
    const RawClip raw = raw_clip(project, clip);
    for (int frame = 0; frame < raw.frame_count; frame += 1 + raw.frame_count / most_poses) add(raw.pose(frame));
    return palettes;
}

}  // namespace

SkinView::Painting SkinView::paint(const Request& request) {
    const Description& description = request.project->character.description();
    const auto fault = static_cast<SkinFault>(request.view - 1);
    const std::vector<std::vector<float>> values =
        measure_skin(fault, *description.model, shown_full_weights(*request.project),
                     palettes_of(*request.project, clip_index(*request.project, request.clip)));
    // Each scale is fixed, so that one clip can be compared with another. One joint is slate, and five are red.
    const std::array tops{5.0f, 0.005f * description.body.height, 1.0f, 0.5f};
    const float bottom = fault == SkinFault::influences ? 1.0f : 0.0f;
    Painting painting{description.model, {}, request.view, 0.0f, tops[request.view - 1]};
    Model model{description.model->meshes,
                {Material{.colour = glm::vec4(1.0f), .roughness = 0.8f}},
                {},
                description.model->skin};
    for (std::size_t mesh = 0; mesh < values.size(); ++mesh) {
        model.meshes[mesh].material = 0;
        for (std::size_t vertex = 0; vertex < values[mesh].size(); ++vertex) {
            const ImU32 ink = heat_colour((values[mesh][vertex] - bottom) / (painting.top - bottom));
            for (int part = 0; part < 3; ++part)
                model.meshes[mesh].vertices[vertex].colour[part] = ink >> 8 * part & 255;
            painting.worst = std::max(painting.worst, values[mesh][vertex]);
        }
    }
    painting.model = std::make_shared<const Model>(std::move(model));
    return painting;
}

void SkinView::draw(Workbench& bench) {
    caption("Paint by", "Each vertex's worst over a clip");
    choice("Paint by", view_, skin_views);
    if (view_ == 0) return;
    if (view_ > 1) {
        if (clip_index(bench.project(), clip_) < 0)
            clip_ = bench.input.clip.empty() ? bench.project().resolved.role("run") : bench.input.clip;
        caption("Over");
        if (name_choice("Over", clip_, names_of(bench.description().clips))) bench.preview(clip_);
    }
    if (job_ && job_->is_done()) {
        bench.shell.attempt([&] { painting_ = job_->take(); });
        job_.reset();
    }
    if (const Request request{bench.editor.project(), view_, clip_}; !job_ && request != requested_) {
        requested_ = request;
        job_.emplace([request](Progress&) { return paint(request); });
    }
    job_ || painting_.view != view_ ? text("Measuring…", colour::dim) : draw_key();
}

void SkinView::draw_key() const {
    Rect row = reserve(ImGui::GetTextLineHeight());
    name_last_item("Key");
    draw_text(row.cut_right(px(120)), "worst " + value_text(view_, painting_.worst), {.align = Align::right});
    draw_text(row.cut_left(px(16)), view_ == 1 ? "1" : "0", {colour::dim});
    draw_text(row.cut_right(px(56)), value_text(view_, painting_.top), {colour::dim, Align::centre});
    for (const float from : {0.0f, 0.25f, 0.5f, 0.75f}) {
        const ImU32 left = heat_colour(from);
        const ImU32 right = heat_colour(from + 0.25f);
        canvas().AddRectFilledMultiColor(row.at(from, 0.2f), row.at(from + 0.25f, 0.8f), left, right, right, left);
    }
}

std::shared_ptr<const Model> SkinView::painted(const std::shared_ptr<const Model>& own) const {
    return view_ > 0 && painting_.original == own ? painting_.model : own;
}

}  // namespace sinew::viewer
