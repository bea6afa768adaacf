#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/files.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/viewport.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr float seconds_shown = 6.0f;

/// A message on a dark plate, taken off the top or the bottom of `column`. Returns whether its `action` was clicked.
bool draw_card(Rect& column, bool at_top, const std::string& message, ImU32 ink, const char* action = nullptr) {
    need_glyphs(message);
    const float action_width = action ? text_width(action) + px(16) : 0.0f;
    const float wrap = std::max(std::min(column.width(), px(620)) - action_width - px(26), px(60));
    const Point size = ImGui::CalcTextSize(message.c_str(), nullptr, false, wrap);
    const float height = size.y + px(12);
    Rect card = at_top ? column.cut_top(height) : column.cut_bottom(height);
    at_top ? column.cut_top(px(6)) : column.cut_bottom(px(6));
    card.max.x = card.min.x + size.x + action_width + px(26);

    canvas().AddRectFilled(card.min, card.max, colour::faded(colour::bar, 0.88f), px(5));
    canvas().AddRectFilled(card.min + Point(px(6, 7)), {card.min.x + px(9), card.max.y - px(7)}, ink, px(1.5f));
    canvas().AddText(nullptr, 0.0f, card.min + Point(px(16, 6)), colour::text, message.c_str(), nullptr, wrap);
    name_area(message, card);
    if (!action) return false;
    const Rect link = card.cut_right(action_width + px(2));
    const bool is_clicked = hot_spot(action, link);
    name_last_item(action);
    draw_text(link, action, {ImGui::IsItemHovered() ? colour::text : colour::accent, Align::centre});
    return is_clicked;
}

void draw_mode(Workbench& bench, Rect& column) {
    const Player& player = bench.player;
    if (player.ghost() || player.is_rewound()) {
        const double behind = player.timeline().live_scene().time() - player.scene().time();
        const std::string mode =
            player.ghost() ? "Replaying against the ghost" : fmt::format("Rewound {:.1f} s", behind);
        if (draw_card(column, true, mode, colour::warning, "Go live")) bench.go_live();
        return;
    }
    if (bench.is_paused && draw_card(column, true, "Paused", colour::warning, "Play")) bench.is_paused = false;

    std::vector<std::string> held;
    for (const ParameterSpec& parameter : bench.description().graph.parameters) {
        if (parameter.kind != ParameterKind::trigger && bench.input.values.contains(parameter.name)) {
            held.push_back(parameter.name);
        }
    }
    const Variant variant = variant_for(bench.input);
    const std::string mode = !variant.clip.empty() ? "Previewing " + variant.clip
                             : variant.is_manual   ? "Manual weights"
                             : held.size() > 1     ? fmt::format("Holding {} parameters", held.size())
                             : held.size() == 1    ? "Holding " + held.front()
                                                   : "";
    if (!mode.empty() && draw_card(column, true, mode, colour::accent, "Release")) bench.hand_back_control();
}

void draw_notices(Shell& shell, Rect& column, float seconds) {
    for (std::size_t i = shell.notices.size(); i-- > 0;) {
        const Id id(i);
        Notice& notice = shell.notices[i];
        const bool is_error = notice.severity == Severity::error;
        const ImU32 ink = is_error                               ? colour::error
                          : notice.severity == Severity::warning ? colour::warning
                                                                 : colour::good;
        if (!is_error) notice.age += seconds;
        if (draw_card(column, false, notice.text, ink, is_error ? "Dismiss" : nullptr)) notice.age = seconds_shown;
    }
    std::erase_if(shell.notices, [](const Notice& notice) { return notice.age >= seconds_shown; });
}

std::string loading_text(const Progress::Report& progress) {
    return fmt::format("Loading {}", std::filesystem::path(progress.detail).filename().string());
}

float hint_width(const KeyHint& hint) {
    float width = text_width(hint.action) + px(20);
    for (const std::string& key : split_keys(hint.keys)) width += key_width(key) + px(3);
    return width;
}

void draw_hint(const Input& input, const KeyHint& hint, Rect area) {
    for (const std::string& key : split_keys(hint.keys)) {
        area.min.x += draw_key(area.at(0.0f, 0.5f), key, input.holds(key)) + px(3);
    }
    area.min.x += px(3);
    draw_text(area, hint.action, {colour::dim});
    name_area(hint.action, area);
}

}  // namespace

void draw_status(Workbench& bench, Files& files, Rect view, float seconds) {
    const NameScope scope("Status");
    Rect column = view.inset(px(10), px(10));
    draw_mode(bench, column);
    if (const std::optional<Progress::Report> progress = files.progress()) {
        const Rect line = view.cut_top(px(3));
        canvas().AddRectFilled(line.min, line.at(std::clamp(progress->done, 0.03f, 1.0f), 1.0f), colour::accent);
        const std::string words = fmt::format("{} ({:.0f}%)", loading_text(*progress), progress->done * 100.0f);
        if (draw_card(column, true, words, colour::accent, "Cancel")) files.cancel_loading();
    }
    if (const std::optional<float> done = files.writing_progress())
        draw_card(column, true, fmt::format("Writing ({:.0f}%)", *done * 100.0f), colour::accent);
    const std::string& fault = bench.editor.fault();
    if (!fault.empty() && draw_card(column, false, "The last good graph is playing: " + fault, colour::error, "Undo")) {
        bench.editor.undo();
    }
    draw_notices(bench.shell, column, seconds);
}

void draw_key_strip(const Workbench& bench, const Rect& strip) {
    const NameScope scope("Key");
    std::vector<KeyHint> hints = bench.player.scene().key_hints();
    hints.insert(hints.end(), {{"Space", "pause"}, {", .", "step"}, {"Drag", "orbit"}, {"Wheel", "zoom"}});
    Rect row = strip;
    row.min.x += px(12);
    const KeyHint help{"F1", "all keys"};
    draw_hint(bench.input, help, row.cut_right(hint_width(help)));
    for (const KeyHint& hint : hints) {
        if (hint_width(hint) > row.width()) break;
        draw_hint(bench.input, hint, row.cut_left(hint_width(hint)));
    }
}

void draw_splash(const Rect& area, const Progress::Report& progress) {
    window_at("##splash", area, [&] {
        Rect block = Rect::around(area.centre(), px(320, 64));
        draw_text(block.cut_top(px(26)), "Sinew", {colour::text, Align::centre, bold_font()});
        const Rect track = block.cut_top(px(14)).inset(0.0f, px(5));
        canvas().AddRectFilled(track.min, track.max, colour::control, px(2));
        canvas().AddRectFilled(track.min, track.at(std::clamp(progress.done, 0.03f, 1.0f), 1), colour::accent, px(2));
        draw_text(block, loading_text(progress), {colour::dim, Align::centre, small_font()});
    });
}

}  // namespace sinew::viewer
