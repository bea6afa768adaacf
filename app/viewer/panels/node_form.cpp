#include <algorithm>
#include <cfloat>

#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/live_graph.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

bool mask_form(const Workbench& bench, std::string& mask) {
    caption("Mask", "The joints that it reaches. Masks are made in the Joints panel.");
    return name_choice("Mask", mask, bench.project().character.mask_names(), "all joints");
}

bool space_form(BlendSpace& space) {
    caption("Space", "In model space, the chest points as its clip has it, whichever way the hips do");
    return enum_choice("Space", space);
}

bool layer_form(const Workbench& bench, LayerSpec& layer) {
    const Id scope("layer");
    caption("Layer");
    bool changed = name_box("Layer", layer.name);
    caption("Mode", "How it joins the layers before it");
    changed |= enum_choice("Mode", layer.mode);
    changed |= mask_form(bench, layer.mask);
    if (!layer.mask.empty()) changed |= space_form(layer.space);
    changed |= input_form(bench, "Weight", layer.weight, "From 0 to 1");
    heading("What it plays");
    return changed;
}

bool loops_form(std::optional<int>& loops) {
    const std::string times = std::to_string(loops.value_or(0)) + " times";
    const std::array labels{"as the clip is marked", "for ever", "once", times.c_str()};
    int index = loops ? std::clamp(*loops, 0, 2) + 1 : 0;
    caption("Plays");
    if (!choice("Plays", index, std::span(labels).first(index == 3 ? 4 : 3))) return false;
    loops = index == 0 ? std::nullopt : std::optional(index - 1);
    return true;
}

bool clip_form(const Workbench& bench, ClipNodeSpec& played) {
    caption("Clip");
    bool changed = name_choice("Clip", played.clip, names_of(bench.description().clips));
    changed |= loops_form(played.loops);
    changed |= input_form(bench, "Rate", played.rate, "1 is as authored, and a negative rate plays backwards");
    caption("Starts at", "The share of the clip at which it starts");
    changed |= slider("", played.phase);
    caption("Sync group", "Clips in one group share a phase. A looping gait joins the group gait; none keeps it out.");
    changed |= name_box("Sync group", played.sync, "automatic");
    if (played.time) changed |= input_form(bench, "Time", *played.time, "Sets the time in place of a clock");
    return changed;
}

bool matching_form(const Workbench& bench, MatchingNodeSpec& matching) {
    bool changed = input_form(bench, "Speed", matching.speed, "The speed to reach");
    changed |= input_form(bench, "Turn", matching.turn, "Degrees still to turn, to the left");
    changed |= input_form(bench, "Turn rate", matching.turn_rate, "Degrees a second at which to keep turning");
    MatchingWeights::fields([&](const char* name, auto member, const char* meaning) {
        caption(name, meaning);
        changed |= number_box(name, matching.weights.*member, 0.01f, "%.2f");
    });
    std::string clip;
    caption("Takes", "Ranges and tags are set in the character file");
    if (!name_choice("Add take", clip, names_of(bench.description().clips), "Add a clip…")) return changed;
    matching.takes.push_back({clip});
    return true;
}

bool blend_form(const Workbench& bench, NodeSpec& node) {
    bool changed = false;
    if (auto* blend = node.as<BlendNodeSpec>()) {
        changed |= input_form(bench, "X", blend->x, "The query point's first coordinate");
        if (node.kind() != NodeKind::blend1d || blend->warp == Warping::direction)
            changed |= input_form(bench, "Y", blend->y, "Its second coordinate");
        changed |= toggle("Place by velocity", blend->by_velocity,
                          "Puts each clip at its own speed in metres a second, and travels as fast as asked");
        if (!blend->by_velocity) blend->warp = Warping::none;
        if (blend->by_velocity && node.kind() == NodeKind::blend1d) {
            caption("Warp", "Fits the length of the steps to the speed, or their direction too");
            changed |= enum_choice("Warp", blend->warp);
        }
    }
    if (auto* overlay = node.as<OverlayNodeSpec>()) {
        changed |= input_form(bench, "Amount", overlay->amount, "How much of the second input is applied, from 0 to 1");
        changed |= mask_form(bench, overlay->mask);
        changed |= space_form(overlay->space);
        changed |= toggle("Keep the travel", overlay->keeps_travel, "Takes all the root motion from the first input");
    }
    if (auto* manoeuvre = node.as<ManoeuvreNodeSpec>()) {
        changed |= input_form(bench, "Speed", manoeuvre->speed, "The speed at which a clip should end");
        changed |= input_form(bench, "Turn", manoeuvre->turn, "Degrees still to turn, to the left");
        changed |= input_form(bench, "Distance", manoeuvre->distance, "Metres to where a stop should end");
    }
    if (auto* matching = node.as<MatchingNodeSpec>()) changed |= matching_form(bench, *matching);
    if (node.kind() == NodeKind::manoeuvre || node.kind() == NodeKind::average || node.kind() == NodeKind::blend1d ||
        node.kind() == NodeKind::blend2d) {
        std::string clip;
        caption("Inputs");
        if (name_choice("Add input", clip, names_of(bench.description().clips), "Add a clip…")) {
            add_child(node, clip);
            changed = true;
        }
    }
    return changed;
}

/// The fields that the parent reads.
bool place_form(const Workbench& bench, const NodeSpec& parent, NodeSpec& node) {
    if (parent.kind() == NodeKind::average) return input_form(bench, "Weight", node.weight, "Its share of the average");
    if (!is_blend_space(parent) || parent.as<BlendNodeSpec>()->by_velocity) return false;
    caption("At", "Its point in the blend space");
    if (parent.kind() == NodeKind::blend1d) return number_box("At x", node.at.x, 0.01f, "%.2f");
    ImGui::SetNextItemWidth(room().width() * 0.5f);
    const bool changed = number_box("At x", node.at.x, 0.01f, "%.2f");
    ImGui::SameLine(0.0f, px(4));
    ImGui::SetNextItemWidth(-FLT_MIN);
    return number_box("At y", node.at.y, 0.01f, "%.2f") || changed;
}

void state_name_form(Workbench& bench, NodeSpec& machine, int state) {
    std::string name = machine.children[state].name;
    caption("State");
    if (!name_box("Name", name)) return;
    if (rename_state(machine, state, name)) return bench.editor.changed("rename state");
    bench.notify("A state needs a name of its own.", Severity::warning);
}

}  // namespace

void node_form(Workbench& bench) {
    GraphSpec& graph = bench.editor.document().graph;
    const NodePath path = *bench.selection.node;
    NodeSpec& node = *find_node(graph, path);
    NodeSpec& parent = *find_node(graph, path.parent());
    const bool is_root = path.children.empty();
    const bool is_state = !is_root && parent.kind() == NodeKind::machine;

    if (is_root && layer_form(bench, graph.layers[path.layer])) bench.editor.changed("edit layer");
    if (is_state) state_name_form(bench, parent, path.children.back());

    NodeKind kind = node.kind();
    caption("Type");
    bool changed = enum_choice("Type", kind);
    if (changed)
        change_kind(node, kind, bench.description().clips.empty() ? "" : bench.description().clips.front().name);
    changed |= node.kind() == NodeKind::clip ? clip_form(bench, *node.as<ClipNodeSpec>()) : blend_form(bench, node);
    if (!is_root) changed |= place_form(bench, parent, node);
    if (changed) bench.editor.changed(is_state ? "edit state" : "edit node");

    ImGui::Spacing();
    const Disabled disabled(is_root && path.layer == 0);
    if (button(is_root ? "Delete layer" : is_state ? "Delete state" : "Delete node")) return delete_selection(bench);
    if (!is_state || path.children.back() == 0) return;
    ImGui::SameLine();
    if (!button("Start here", "The machine starts in its first state")) return;
    const auto state = parent.children.begin() + path.children.back();
    std::rotate(parent.children.begin(), state, state + 1);
    bench.selection.node = path.parent().child(0);
    bench.editor.changed("change first state");
}

}  // namespace sinew::viewer
