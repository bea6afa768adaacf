#include "sinew/files.h"

#include <cerrno>
#include <fstream>

#include <fmt/core.h>

#include "anim/platform/file_draft.h"
#include "sinew/error.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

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

    std::ifstream file(path, std::ios::binary);
    if (!file) throw refusal("cannot be read: " + last_error().message());
    std::string bytes(size, '\0');
    bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
    if (file.bad()) throw refusal("cannot be read: " + last_error().message());
    return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
    FileDraft draft(path);
    std::ofstream file(draft.path(), std::ios::binary);
    if (!file.write(bytes.data(), std::ssize(bytes)).flush()) draft.fail(last_error());
    file.close();
    if (!file) draft.fail(last_error());
    draft.commit();
}

}  // namespace sinew
