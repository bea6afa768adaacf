#include "graph/voice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "graph/curve.h"
#include "graph/graph.h"

namespace sinew {
namespace {

/// Until a voice ends by itself.
double seconds_left(const Graph& graph, const Voice& voice) {
    const ClipPlayer& player = graph.players[voice.player];
    if (player.loops == 0 || voice.holds || voice.rate == 0.0f) return std::numeric_limits<double>::infinity();
    return ((voice.rate > 0.0f ? player.end() : 0.0) - voice.clock) / voice.rate;
}

/// Its level, or less as it nears its end.
float shown_level(const Graph& graph, const Voice& voice) {
    if (voice.is_stopped || voice.fade == 0.0f) return voice.level;
    return static_cast<float>(std::min<double>(voice.level, seconds_left(graph, voice) / voice.fade));
}

template <class Ended>
void free_voices(const Graph& graph, State state, int layer, const Ended& has_ended) {
    const std::span<Voice> voices = voices_of(graph, state, layer);
    const std::span freed(std::remove_if(voices.begin(), voices.end(), has_ended), voices.end());
    std::ranges::fill(freed, Voice{});
    state[header_slot].voice_count -= freed.size();
}

}  // namespace

std::span<Voice> voices_of(const Graph& graph, State state, int layer) noexcept {
    const std::span<Voice> all(state.at(graph.voices) + static_cast<std::ptrdiff_t>(layer) * voices_per_layer,
                               voices_per_layer);
    return {all.begin(), std::ranges::find(all, false, &Voice::is_used)};
}

Voice* leading_voice(const Graph& graph, State state, LayerId layer) noexcept {
    if (static_cast<std::size_t>(layer) >= graph.layers.size()) return nullptr;
    const std::span<Voice> voices = voices_of(graph, state, static_cast<int>(layer));
    return voices.empty() || voices.back().is_stopped ? nullptr : &voices.back();
}

void start_voice(const Graph& graph, State state, int layer, const Voice& voice) noexcept {
    stop_voices(graph, state, layer, voice.fade);
    if (const std::span<Voice> voices = voices_of(graph, state, layer); voices.size() == voices_per_layer) {
        Voice& faintest = *std::ranges::min_element(voices, {}, &Voice::weight);
        Voice& heaviest = *std::ranges::max_element(voices, {}, &Voice::weight);
        if (&heaviest != &faintest && heaviest.mask == faintest.mask)
            heaviest.weight = std::min(heaviest.weight + faintest.weight, 1.0f);
        faintest.level = 0.0f;
        advance_voices(graph, state, layer, 0.0f);
    }
    Voice& added = *std::to_address(voices_of(graph, state, layer).end()) = voice;
    added.is_used = true;
    if (voice.fade == 0.0f) added.level = 1.0f;
    ++state[header_slot].voice_count;
}

void stop_voices(const Graph& graph, State state, int layer, float fade) noexcept {
    for (Voice& voice : voices_of(graph, state, layer)) {
        // Each fades afresh from the weight that it has, so that together they make way just as a new one comes in.
        voice.weight = voice_weight(graph, voice);
        voice.level = fade > 0.0f && voice.weight > 0.0f ? 1.0f : 0.0f;
        voice.fade = fade;
        voice.is_stopped = true;
    }
    advance_voices(graph, state, layer, 0.0f);
}

bool advance_voices(const Graph& graph, State state, int layer, float seconds) noexcept {
    bool is_changing = false;
    for (Voice& voice : voices_of(graph, state, layer)) {
        if (voice.fade > 0.0f)
            voice.level = std::min(voice.level + (voice.is_stopped ? -seconds : seconds) / voice.fade, 1.0f);
        is_changing |= voice.is_stopped || voice.level < 1.0f || std::isfinite(seconds_left(graph, voice));
    }
    free_voices(graph, state, layer, [&graph](const Voice& voice) {
        return voice.is_stopped ? voice.level <= 0.0f : seconds_left(graph, voice) <= 0.0;
    });
    return is_changing;
}

float voice_weight(const Graph& graph, const Voice& voice) noexcept {
    return voice.weight * ease(Curve::ease_in_out, shown_level(graph, voice));
}

}  // namespace sinew
