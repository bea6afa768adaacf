#include <set>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"

namespace sinew::viewer {
namespace {

using namespace ui;

class MorphsPanel : public Panel {
    void draw(Workbench& bench) override {
        const Character character = bench.actor().instance.character();
        const std::vector<std::string>& names = character.description().skeleton.channel_names;
        std::set<int> channels;
        for (const Mesh& mesh : character.model().meshes) {
            for (const MorphTarget& morph : mesh.morphs) channels.insert(morph.channel);
        }
        if (channels.empty()) return paragraph("This model has no morph targets.");

        ImGui::SetNextItemWidth(room().width() - px(66));
        text_box("Search", search_, ("Search " + counted(channels.size(), "morph target")).c_str());
        ImGui::SameLine();
        if (button("Reset", "Hands every morph back to the clips")) {
            std::erase_if(bench.input.values,
                          [](const auto& held) { return held.first.starts_with(setting::morph_prefix); });
        }
        std::vector<int> shown(channels.begin(), channels.end());
        std::erase_if(shown, [&](int channel) { return !matches(names[channel], search_); });
        region("morphs", {}, [&] {
            for_visible_rows(shown.size(), [&](int row) {
                const std::string setting = std::string(setting::morph_prefix) + names[shown[row]];
                const bool is_held = bench.input.values.contains(setting);
                float weight = bench.input.value(setting, bench.actor().instance.channels()[shown[row]]);
                if (slider(names[shown[row]], weight, {.colour = is_held ? colour::warning : colour::accent})) {
                    bench.hold(setting, weight);
                }
            });
        });
    }

    std::string search_;
};

}  // namespace

std::unique_ptr<Panel> panels::morphs() {
    return std::make_unique<MorphsPanel>();
}

}  // namespace sinew::viewer
