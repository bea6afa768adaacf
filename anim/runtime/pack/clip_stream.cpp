#include <algorithm>
#include <atomic>

#include "core/failure.h"
#include "pack/pack_file.h"
#include "pose/clip_samples.h"
#include "sinew/names.h"
#include "sinew/pack.h"

namespace sinew {
namespace {

enum class Residence { on_disk, loaded, dropped, damaged };

/// All but `is_held` belongs to whichever thread is in `service`.
struct StreamedClip {
    std::atomic<bool> is_held = false;
    Residence residence = Residence::on_disk;
    std::uint64_t used_in = 0;     ///< The frame in which it was last seen to be held or wanted; 0 for never.
    std::uint64_t dropped_in = 0;  ///< Frames up to this one may still be reading it.
    std::size_t bytes = 0;
};

}  // namespace

struct ClipStream::State {
    State(PackFile file, std::size_t budget_bytes)
        : pack(std::move(file)),
          names(names_of(pack.character().description().clips)),
          clips(names.size()),
          budget(budget_bytes) {}

    [[nodiscard]] std::size_t find(std::string_view name) const {
        const int clip = index_of(names, name);
        if (clip < 0) raise_error(Error(unknown_name("clip", name, names)));
        return clip;
    }

    /// Writing to the count makes the next `end_frame`, and so every later frame, see what was stored before.
    std::uint64_t current_frame() noexcept { return frame.fetch_add(0, std::memory_order_acq_rel); }

    /// A frame that is under way may not have asked yet, so the one before it counts too.
    [[nodiscard]] static bool is_needed(const StreamedClip& clip, std::uint64_t now) noexcept {
        return clip.used_in != 0 && clip.used_in + 1 >= now;
    }

    void note_uses(std::uint64_t now) noexcept {
        for (std::size_t index = 0; index < clips.size(); ++index) {
            const bool is_wanted = pack.slot(index).wanted.exchange(false, std::memory_order_relaxed);
            if (is_wanted || clips[index].is_held) clips[index].used_in = now;
        }
    }

    void free_dropped(std::uint64_t now) {
        for (std::size_t index = 0; index < clips.size(); ++index) {
            StreamedClip& clip = clips[index];
            if (clip.residence != Residence::dropped) continue;
            ClipSlot& slot = pack.slot(index);
            if (is_needed(clip, now)) {
                clip.residence = Residence::loaded;
                slot.resident.store(slot.owner.get(), std::memory_order_release);
            } else if (now > clip.dropped_in) {
                clip.residence = Residence::on_disk;
                slot.owner = nullptr;
                loaded_bytes -= clip.bytes;
            }
        }
    }

    PackFile::Failure load_needed(std::uint64_t now) {
        for (std::size_t index = 0; index < clips.size(); ++index) {
            StreamedClip& clip = clips[index];
            if (clip.residence != Residence::on_disk || !is_needed(clip, now)) continue;
            if (PackFile::Failure failure = pack.load_clip(index)) {
                clip.residence = Residence::damaged;
                return failure;
            }
            clip.residence = Residence::loaded;
            clip.bytes = pack.slot(index).owner->size_in_bytes();
            loaded_bytes += clip.bytes;
        }
        return {};
    }

    void drop_unused(std::uint64_t now) {
        std::size_t kept = 0;
        std::vector<std::size_t> unused;
        for (std::size_t index = 0; index < clips.size(); ++index) {
            if (clips[index].residence != Residence::loaded) continue;
            kept += clips[index].bytes;
            if (!is_needed(clips[index], now)) unused.push_back(index);
        }
        std::ranges::sort(unused, {}, [this](std::size_t index) { return clips[index].used_in; });
        for (const std::size_t index : unused) {
            if (kept <= budget) break;
            pack.slot(index).resident.store(nullptr, std::memory_order_release);
            clips[index].residence = Residence::dropped;
            clips[index].dropped_in = current_frame();
            kept -= clips[index].bytes;
        }
    }

    PackFile pack;
    std::vector<std::string> names;
    std::vector<StreamedClip> clips;
    std::size_t budget;
    std::atomic<std::uint64_t> frame = 1;
    std::atomic<std::size_t> loaded_bytes = 0;
};

Result<ClipStream> ClipStream::open(Result<PackSource> source, std::size_t budget_bytes) {
    Result<PackFile> pack = PackFile::open(std::move(source));
    if (!pack.value) return {std::nullopt, pack.error};
    return {ClipStream(std::make_unique<State>(std::move(*pack.value), budget_bytes))};
}

ClipStream::ClipStream(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}

ClipStream::ClipStream(const std::filesystem::path& path, std::size_t budget_bytes)
    : ClipStream(value_or_raise(open(pack_in_file(path), budget_bytes))) {}

ClipStream::ClipStream(PackSource source, std::size_t budget_bytes)
    : ClipStream(value_or_raise(open({std::move(source)}, budget_bytes))) {}

Result<ClipStream> ClipStream::try_open(const std::filesystem::path& path, std::size_t budget_bytes) noexcept {
    return attempt([&] { return open(pack_in_file(path), budget_bytes); });
}

Result<ClipStream> ClipStream::try_open(PackSource source, std::size_t budget_bytes) noexcept {
    return attempt([&] { return open({std::move(source)}, budget_bytes); });
}

ClipStream::ClipStream(ClipStream&& other) noexcept = default;
ClipStream& ClipStream::operator=(ClipStream&& other) noexcept = default;
ClipStream::~ClipStream() = default;

const Character& ClipStream::character() const noexcept {
    return state_->pack.character();
}

void ClipStream::hold(std::string_view clip) {
    state_->clips[state_->find(clip)].is_held = true;
}

void ClipStream::release(std::string_view clip) {
    state_->clips[state_->find(clip)].is_held = false;
}

bool ClipStream::is_loaded(std::string_view clip) const {
    return state_->pack.slot(state_->find(clip)).resident.load(std::memory_order_acquire) != nullptr;
}

void ClipStream::service() {
    if (const std::optional<std::string> failure = try_service()) raise_error(Error(*failure));
}

std::optional<std::string> ClipStream::try_service() noexcept {
    Result<bool> result = attempt([this]() -> Result<bool> {
        const std::uint64_t now = state_->current_frame();
        state_->note_uses(now);
        state_->free_dropped(now);
        if (const PackFile::Failure failure = state_->load_needed(now)) return {std::nullopt, *failure};
        state_->drop_unused(now);
        return {true};
    });
    return result ? std::nullopt : std::optional(std::move(result.error));
}

void ClipStream::end_frame() noexcept {
    state_->frame.fetch_add(1, std::memory_order_acq_rel);
}

std::size_t ClipStream::loaded_bytes() const noexcept {
    return state_->loaded_bytes;
}

}  // namespace sinew
