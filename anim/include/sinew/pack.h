#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "sinew/character.h"
#include "sinew/error.h"

namespace sinew {

/// Where a pack's bytes come from: a file, memory, or the host's own archive.
struct PackSource {
    std::string name;  ///< For messages.
    std::uint64_t size = 0;
    /// Fills `bytes` from `offset`, or gives false. It is never asked for bytes past `size`, nor by two threads at
    /// once.
    std::function<bool(std::uint64_t offset, std::span<std::byte> bytes)> read;
};

/// `bytes` are not copied. They must last through `load_pack`, or for as long as a `ClipStream` does.
[[nodiscard]] PackSource pack_in_memory(std::span<const std::byte> bytes, std::string name = "the pack");

constexpr std::size_t usual_unpacked_bytes = std::size_t{1} << 20;

/// Loads a pack made by `sinew bake`, with all its clips. Throws Error, naming the file, if it is damaged or is
/// from a newer release. Up to `unpacked_bytes` go to decoding, once, the clips that the graph plays most.
[[nodiscard]] Character load_pack(const std::filesystem::path& path, std::size_t unpacked_bytes = usual_unpacked_bytes);
[[nodiscard]] Character load_pack(const PackSource& source, std::size_t unpacked_bytes = usual_unpacked_bytes);
Result<Character> try_load_pack(const std::filesystem::path& path,
                                std::size_t unpacked_bytes = usual_unpacked_bytes) noexcept;
Result<Character> try_load_pack(const PackSource& source, std::size_t unpacked_bytes = usual_unpacked_bytes) noexcept;

/// A pack whose clips are loaded as they are needed, and dropped to stay within a budget. It starts no thread.
///
/// A frame never waits for it: a clip that is not in memory keeps its clock, events and root motion, and joins
/// the pose once `service` has loaded it. The character may outlive the stream, with the clips it has then.
class ClipStream {
public:
    /// Loads all but the clips' samples, and keeps the file open. Throws as `load_pack` does.
    ClipStream(const std::filesystem::path& path, std::size_t budget_bytes);
    ClipStream(PackSource source, std::size_t budget_bytes);
    static Result<ClipStream> try_open(const std::filesystem::path& path, std::size_t budget_bytes) noexcept;
    static Result<ClipStream> try_open(PackSource source, std::size_t budget_bytes) noexcept;
    ClipStream(ClipStream&& other) noexcept;
    ClipStream& operator=(ClipStream&& other) noexcept;
    ~ClipStream();

    [[nodiscard]] const Character& character() const noexcept;

    /// Has `service` load a clip ahead of need and hold it, until `release`. Any thread may call these three.
    /// They throw Error, naming the nearest clip, if there is none of that name.
    void hold(std::string_view clip);
    void release(std::string_view clip);
    [[nodiscard]] bool is_loaded(std::string_view clip) const;

    /// Reads the clips that are held or that frames have asked for, and drops the longest unused until the rest fit.
    /// Clips that are held or playing stay, even over the budget. Call it from one thread at a time; frames may
    /// run meanwhile. Throws Error, once, for a damaged clip, which is then left out.
    void service();
    /// Gives that error's message, or none.
    [[nodiscard]] std::optional<std::string> try_service() noexcept;

    /// Call once a frame, when no instance of the character is being updated or evaluated. Only after that does
    /// `service` free a clip that it has dropped.
    void end_frame() noexcept;

    /// The samples in memory, dropped ones included until they are freed. Any thread may ask.
    [[nodiscard]] std::size_t loaded_bytes() const noexcept;

private:
    struct State;

    explicit ClipStream(std::unique_ptr<State> state) noexcept;
    static Result<ClipStream> open(Result<PackSource> source, std::size_t budget_bytes);

    std::unique_ptr<State> state_;
};

}  // namespace sinew
