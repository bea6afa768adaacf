#include "app/scene/recording/spool.h"

#include "sinew/error.h"

namespace sinew {

bool Spool::append(std::string_view text) {
    if (std::FILE* made = file_ || has_failed_ ? nullptr : std::tmpfile()) {
        std::setvbuf(made, nullptr, _IONBF, 0);  // So that a failed write leaves nothing waiting.
        file_.reset(made, [](std::FILE* file) { std::fclose(file); });
    }
    std::FILE* file = file_.get();
    has_failed_ = has_failed_ || !file || std::fseek(file, 0, SEEK_END) != 0 ||
                  std::ftell(file) != static_cast<long>(size_) ||
                  std::fwrite(text.data(), 1, text.size(), file) != text.size();
    if (!has_failed_) size_ += text.size();
    return !has_failed_;
}

std::string Spool::read() const {
    std::string text(size_, '\0');
    if (size_ == 0) return text;
    std::rewind(file_.get());
    if (std::fread(text.data(), 1, size_, file_.get()) != size_) {
        throw MachineError("the start of the recording cannot be read back from its temporary file");
    }
    return text;
}

}  // namespace sinew
