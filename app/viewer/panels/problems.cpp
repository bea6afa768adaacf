#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/job.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "check/check.h"
#include "import/text.h"
#include "project/queries.h"

namespace sinew::viewer {
namespace {

using namespace ui;

std::string place_of(const Problem& problem) {
    std::string place = std::filesystem::path(problem.file).filename().string();
    for (const std::string& part :
         {problem.clip, problem.time ? fmt::format("{:.2f} s", *problem.time) : "", problem.joint}) {
        if (!part.empty()) place += (place.empty() ? "" : "  •  ") + part;
    }
    return place;
}

void go_to(Workbench& bench, const Problem& problem) {
    if (clip_index(bench.project(), problem.clip) >= 0) bench.preview(problem.clip, problem.time);
    if (const int joint = bench.description().skeleton.find_joint(problem.joint); joint >= 0) bench.look.joint = joint;
}

void draw_problem(Workbench& bench, const Problem& problem) {
    constexpr std::array inks{colour::accent, colour::warning, colour::error};
    const std::string place = place_of(problem);
    const float wrap = std::max(room().width() - px(30), px(60));
    need_glyphs(problem.message);
    const float height = ImGui::CalcTextSize(problem.message.c_str(), nullptr, false, wrap).y;
    Rect row = reserve(height + px(place.empty() ? 8 : 23));
    if (!ImGui::IsItemVisible()) return;

    const bool leads_somewhere = !problem.clip.empty() || !problem.joint.empty();
    if (hot_spot("problem", row)) go_to(bench, problem);
    name_last_item(problem.message);
    if (leads_somewhere && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    canvas().AddRectFilled(row.min, row.max, leads_somewhere && ImGui::IsItemHovered() ? colour::control : colour::well,
                           px(4));
    canvas().AddCircleFilled(row.min + Point(px(12, 12)), px(4), inks[static_cast<std::size_t>(problem.severity)]);
    row.min = row.min + Point(px(24, 4));
    canvas().AddText(nullptr, 0.0f, row.cut_top(height).min, colour::text, problem.message.c_str(), nullptr, wrap);
    draw_text(row.cut_top(px(15)), place, {leads_somewhere ? colour::accent : colour::dim, {}, small_font()});
}

class ProblemsPanel : public Panel {
    void draw(Workbench& bench) override {
        update_check(bench);
        const std::vector<Problem>& problems = found_ ? *found_ : bench.project().problems;
        const auto count = [&](Severity severity, const char* noun) {
            return counted(static_cast<std::size_t>(std::ranges::count(problems, severity, &Problem::severity)), noun);
        };
        Rect summary = reserve(ImGui::GetTextLineHeight());
        const std::string state =
            job_ ? fmt::format("Sweeping blends and transitions… {:.0f}%", job_->progress().done * 100.0f)
                 : "Click one to go to its frame and joint";
        draw_text(summary.cut_right(summary.width() * 0.5f), state, {colour::dim, Align::right, small_font()});
        draw_text(summary, fmt::format("{}, {}, {}", count(Severity::error, "error"),
                                       count(Severity::warning, "warning"), count(Severity::notice, "notice")));
        if (!job_) name_area("Checked", summary);
        region("problems", {}, [&] {
            for (std::size_t i = 0; i < problems.size(); ++i) {
                const Id id(i);
                draw_problem(bench, problems[i]);
            }
        });
    }

    /// Checks again after each edit. The old findings stay up meanwhile.
    void update_check(Workbench& bench) {
        if (job_ && checked_ != bench.editor.project()) job_->cancel();
        if (job_ && job_->is_done()) {
            if (!job_->is_cancelled()) bench.shell.attempt([&] { found_ = job_->take(); });
            job_.reset();
        }
        if (job_ || checked_ == bench.editor.project() || ImGui::IsAnyItemActive()) return;
        checked_ = bench.editor.project();
        job_.emplace([project = checked_](Progress& progress) {
            return check_project(*project, {[&](float done) { progress.set(done, {}); }, &progress.cancelled});
        });
    }

    std::shared_ptr<const Project> checked_;
    std::optional<Job<std::vector<Problem>>> job_;
    std::optional<std::vector<Problem>> found_;
};

}  // namespace

std::unique_ptr<Panel> panels::problems() {
    return std::make_unique<ProblemsPanel>();
}

}  // namespace sinew::viewer
