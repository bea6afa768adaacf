#include "platform/files.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <fmt/core.h>

#include "data/limits.h"
#include "platform/posix.h"
#include "sinew/error.h"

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

std::error_code write_through(const fs::path& path, std::string_view bytes, [[maybe_unused]] bool to_disk) {
    const File file(std::fopen(path.string().c_str(), "wb"));
    if (!file) return last_error();
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return last_error();
    if (std::fflush(file.get()) != 0) return last_error();
#ifdef SINEW_POSIX
    if (to_disk && ::fsync(::fileno(file.get())) != 0 && errno != EINVAL) return last_error();
#endif
    return {};
}

std::error_code replace(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    // A device or a pipe must not be renamed over.
    if (fs::exists(old) && !fs::is_regular_file(old)) return write_through(path, bytes, false);

    std::error_code error;
    const fs::path target = fs::exists(old) ? fs::canonical(path, error) : path;
    if (error) return error;
    const fs::path temporary = target.parent_path() / fmt::format(".sinew-{:08x}.tmp", std::random_device{}());
    error = write_through(temporary, bytes, true);
    if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    if (!error) fs::rename(temporary, target, error);
    if (error) fs::remove(temporary, ignored);
    return error;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t most_bytes) {
    const auto refusal = [&path](const std::string& cause) { return Error(path.string() + ": " + cause); };
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) throw refusal("no such file");
    if (error) throw refusal("cannot be read: " + error.message());
    if (!fs::is_regular_file(status)) throw refusal(fs::is_directory(status) ? "is a folder" : "is not a plain file");
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) throw refusal("cannot be read: " + error.message());
    if (size > most_bytes) {
        constexpr auto mebibyte = static_cast<double>(limits::mebibyte);
        throw refusal(fmt::format("is {:.1f} MiB, and the limit is {:g} MiB", size / mebibyte, most_bytes / mebibyte));
    }

    const File file(std::fopen(path.string().c_str(), "rb"));
    if (!file) throw refusal("cannot be read: " + last_error().message());
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get())) throw refusal("cannot be read: " + last_error().message());
    return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
    if (const std::error_code error = replace(path, bytes)) {
        throw MachineError(fmt::format("{}: cannot be written: {}", path.string(), error.message()));
    }
}

bool stderr_is_terminal() noexcept {
#ifdef SINEW_POSIX
    return ::isatty(STDERR_FILENO) != 0;
#else
    return false;
#endif
}

}  // namespace sinew
