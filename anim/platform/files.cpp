#include "sinew/files.h"

#include <cerrno>
#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "anim/platform/file_draft.h"
#include "anim/platform/posix.h"
#include "anim/platform/terminal.h"
#include "sinew/error.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    const auto refusal = [&path](const std::string& cause) { return Error(path.string() + ": " + cause); };
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) throw refusal("no such file");
    if (error) throw refusal("cannot be read: " + error.message());
    if (!fs::is_regular_file(status)) throw refusal(fs::is_directory(status) ? "is a folder" : "is not a plain file");
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) throw refusal("cannot be read: " + error.message());
    if (size > max_bytes) {
        constexpr auto mebibyte = static_cast<double>(limits::mebibyte);
        throw refusal(fmt::format("is {:.1f} MiB, and the limit is {:g} MiB", size / mebibyte, max_bytes / mebibyte));
    }

    const File file(std::fopen(path.string().c_str(), "rb"));
    if (!file) throw refusal("cannot be read: " + last_error().message());
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get())) throw refusal("cannot be read: " + last_error().message());
    return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
    FileDraft draft(path);
    File file(std::fopen(draft.path().string().c_str(), "wb"));
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) draft.fail(last_error());
    if (std::fclose(file.release()) != 0) draft.fail(last_error());
    draft.commit();
}

bool stderr_is_terminal() noexcept {
#ifdef SINEW_POSIX
    return ::isatty(STDERR_FILENO) != 0;
#else
    return false;
#endif
}

}  // namespace sinew
