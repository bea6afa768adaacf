#include <algorithm>
#include <sstream>

#include "core/failure.h"
#include "pack/pack_file.h"
#include "tests/fuzz/harness.h"

namespace sinew {
namespace {

void load_and_play(std::span<const std::uint8_t> bytes) {
    test::exercise(load_pack(pack_in_memory(std::as_bytes(std::span(bytes)), "fuzzed.sinew"),
                             bytes.size() % 2 * usual_unpacked_bytes));
}

/// Written again with the right sizes and checksums, which a mutation would never hit on.
Bytes resealed(std::span<const std::uint8_t> bytes) {
    PackContents contents = value_or_raise(decode_contents(bytes.subspan(std::min(bytes.size(), sizeof(PackHeader)))));
    std::vector<Bytes> samples(contents.samples.size());
    for (std::size_t clip = samples.size(); clip-- > 0;) {
        const auto tail = bytes.last(std::min<std::uint64_t>(contents.samples[clip].size, bytes.size()));
        samples[clip].assign(tail.begin(), tail.end());
        bytes = bytes.first(bytes.size() - tail.size());
    }
    contents.description.roles = std::move(contents.roles);
    return encode_pack(contents.description, samples);
}

}  // namespace
}  // namespace sinew

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span bytes(data, size);
    sinew::test::unless_refused([bytes] { sinew::load_and_play(bytes); });
    sinew::test::unless_refused([bytes] { sinew::load_and_play(sinew::resealed(bytes)); });
    return 0;
}
