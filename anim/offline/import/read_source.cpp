#include "import/read_source.h"

#include <fmt/core.h>

#include "anim/platform/folders.h"
#include "import/source_bytes.h"
#include "sinew/error.h"
#include "sinew/limits.h"

namespace sinew {

HelperReply SourceReader::ask(std::string_view request, const HelperLimits& limits) {
    std::unique_ptr<HelperProcess> helper;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
        helper = std::move(idle_.back());
        idle_.pop_back();
    }
    if (!helper)
        helper = std::make_unique<HelperProcess>(std::vector<std::string>{importer_path().string(), import_protocol});
    HelperReply reply = helper->ask(request, limits);
    // A file that was refused may have left the helper in any state.
    if (const std::lock_guard lock(mutex_); reply.end == HelperReply::End::returned) idle_.push_back(std::move(helper));
    return reply;
}

SourceRig SourceReader::read(const std::filesystem::path& path, const SpaceOverrides& space,
                             const std::atomic<bool>* cancel) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    // Sound files take about a twentieth of a second for each mebibyte.
    const HelperLimits allowance{.seconds = 10.0 + (error ? 0.0 : static_cast<double>(size) / limits::mebibyte),
                                 .cancel = cancel};
    const HelperReply reply = ask(to_bytes(ImportRequest{path.string(), space}), allowance);

    std::string cause;
    switch (reply.end) {
        using End = HelperReply::End;
        case End::returned: return source_rig_from(reply.output);
        case End::threw: cause = reply.output; break;
        case End::crashed: cause = fmt::format("the importer crashed on it ({})", reply.output); break;
        case End::timed_out:
            cause = fmt::format("the importer had not read it after {:.0f} s", allowance.seconds);
            break;
        case End::out_of_memory: cause = "reading it took too much memory"; break;
        case End::cancelled: cause = "reading it was cancelled"; break;
    }
    const std::string place = path.string() + ": ";
    throw Error(cause.starts_with(place) ? cause : place + cause);
}

}  // namespace sinew
