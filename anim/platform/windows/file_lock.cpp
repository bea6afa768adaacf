#include "anim/platform/file_lock.h"

#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>

#include "anim/platform/windows/handle.h"

namespace sinew {

FileLock::FileLock(const std::filesystem::path& file) {
    ::_wsopen_s(&descriptor_, file.c_str(), _O_RDWR | _O_CREAT | _O_NOINHERIT, _SH_DENYRW, _S_IREAD | _S_IWRITE);
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) ::_close(descriptor_);
}

bool FileLock::is_held(const std::filesystem::path& file) {
    const Handle opened =
        owned(::CreateFileW(file.c_str(), GENERIC_READ, share_all, nullptr, OPEN_EXISTING, 0, nullptr));
    return !opened && ::GetLastError() == ERROR_SHARING_VIOLATION;
}

}  // namespace sinew
