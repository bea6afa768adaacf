#include "graph/player.h"

#include <algorithm>

namespace sinew {

double ClipPlayer::clamped(double clock) const noexcept {
    return loops > 0 ? std::clamp(clock, 0.0, end()) : clock;
}

float ClipPlayer::time_in_clip(double clock) const noexcept {
    const double duration = clip->duration;
    if (duration <= 0.0 || (loops > 0 && clock >= end())) return clip->duration;
    return static_cast<float>(clock - duration * static_cast<double>(floor_to_int(clock / duration)));
}

double ClipPlayer::clock_at_global_time(State state, double global_time) const noexcept {
    return clamped(offset + std::max(global_time - start.get(state), 0.0) * rate.get(state));
}

float ClipPlayer::driven_time(State state) const noexcept {
    return clip->duration * std::clamp((time.get(state) - time_range.x) / (time_range.y - time_range.x), 0.0f, 1.0f);
}

}  // namespace sinew
