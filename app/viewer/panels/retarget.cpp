#include <algorithm>
#include <cfloat>
#include <set>

#include <fmt/core.h>

#include "analysis/analysis.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// Those whose lack of a source shows: a twist joint or a face can stay at rest unnoticed.
std::set<int> main_joints(const BodyMap& body) {
    std::set<int> joints{body.hips, body.head};
    joints.insert(body.spine.begin(), body.spine.end());
    for (const Arm& arm : body.arms) joints.insert({arm.shoulder, arm.elbow, arm.wrist});
    for (const Leg& leg : body.legs) joints.insert({leg.hip, leg.knee, leg.ankle});
    joints.erase(no_joint);
    return joints;
}

std::string source_of(const RetargetMap& map, const std::string& target) {
    const auto pair = std::ranges::find(map.pairs, target, &JointPairSpec::target);
    return pair == map.pairs.end() ? "" : pair->source;
}

class RetargetPanel : public Panel {
    void draw(Workbench& bench) override {
        const Analysis* analysis = bench.project().analysis.get();
        if (!analysis || analysis->retarget_maps.empty()) {
            return paragraph(
                "Every clip was made for this skeleton, so nothing is retargeted. "
                "To bring in another skeleton's, choose File, then Add clips.");
        }
        const RetargetMap& map = choose_map(analysis->retarget_maps);
        const Skeleton& skeleton = analysis->skeleton;
        const std::set<int> needed = main_joints(analysis->body);
        const auto is_unmapped = [&](int joint) { return source_of(map, skeleton.names[joint]).empty(); };
        const auto gaps = static_cast<std::size_t>(std::ranges::count_if(needed, is_unmapped));
        toggle("Unmapped only", unmapped_only_);
        ImGui::SameLine();
        draw_text(reserve(ImGui::GetFrameHeight()), fmt::format("{}, scale {:.2f}", counted(gaps, "gap"), map.scale),
                  {gaps > 0 ? colour::warning : colour::dim, Align::right});
        tooltip("A gap is a main joint that nothing drives. The scale applies to strides and hip height.");

        std::vector<int> rows;
        for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
            if (!skeleton.hidden[joint] && (!unmapped_only_ || is_unmapped(joint))) rows.push_back(joint);
        }
        if (!begin_table("map", {{"This model's joint", -1}, {"is driven by", -1}, {"", 16}})) return;
        for_visible_rows(rows.size(), [&](int row) { draw_row(bench, map, rows[row], needed.contains(rows[row])); });
        ImGui::EndTable();
    }

    const RetargetMap& choose_map(const std::vector<RetargetMap>& maps) {
        std::vector<std::string> files;
        files.reserve(maps.size());
        for (const RetargetMap& map : maps) {
            files.push_back(unique_name(std::filesystem::path(map.file).filename().string(), files));
        }
        if (std::ranges::count(files, file_) == 0) file_ = files.front();
        caption("Skeleton of");
        name_choice("Skeleton", file_, files);
        return maps[std::ranges::find(files, file_) - files.begin()];
    }

    static void draw_row(Workbench& bench, const RetargetMap& map, int joint, bool is_needed) {
        const std::string& target = bench.project().analysis->skeleton.names[joint];
        std::string source = source_of(map, target);
        const ImU32 ink = !source.empty() ? colour::text : is_needed ? colour::warning : colour::dim;
        ImGui::TableNextRow();
        next_cell();
        const Rect name = reserve(ImGui::GetFrameHeight());
        if (hot_spot("joint", name)) bench.look.joint = joint;
        if (!draw_text(name, target, {bench.look.joint == joint ? colour::accent : ink})) tooltip(target);

        // A correction for another skeleton's joint of this name is left alone.
        std::vector<JointPairSpec>& corrections = bench.editor.document().retarget;
        const auto is_own = [&](const JointPairSpec& pair) {
            return pair.target == target &&
                   (pair.source.empty() || std::ranges::count(map.source_joints, pair.source) > 0);
        };
        next_cell();
        const NameScope scope(target);
        const bool is_chosen =
            name_choice("Source", source, map.source_joints, is_needed ? "nothing: a gap" : "at rest");
        next_cell();
        const bool is_reset = std::ranges::any_of(corrections, is_own) && remove_button("Back to the automatic choice");
        if (!is_chosen && !is_reset) return;
        std::erase_if(corrections, is_own);
        if (is_chosen) corrections.push_back({target, source});
        bench.editor.changed("edit retarget map");
    }

    std::string file_;
    bool unmapped_only_ = false;
};

}  // namespace

std::unique_ptr<Panel> panels::retarget() {
    return std::make_unique<RetargetPanel>();
}

}  // namespace sinew::viewer
