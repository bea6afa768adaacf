#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sinew {

/// Finds the images that a model names, though its paths are another machine's or in another letter case.
class TextureFinder {
public:
    explicit TextureFinder(const std::filesystem::path& model_file);

    /// Empty if there is no such image.
    [[nodiscard]] std::filesystem::path find(const std::string& name);

private:
    const std::vector<std::filesystem::path>& nearby_images();

    std::filesystem::path folder_;
    std::optional<std::vector<std::filesystem::path>> nearby_;
};

}  // namespace sinew
