#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/viewer/job.h"
#include "sinew/project.h"

namespace sinew::viewer {

class Workbench;

/// Paints the mesh by how its skin fares over a clip. The measuring runs in the background.
class SkinView {
public:
    /// The choice of view, and its key.
    void draw(Workbench& bench);

    /// The model to draw in place of `own`; `own` itself if no view is chosen, or ready.
    [[nodiscard]] std::shared_ptr<const Model> painted(const std::shared_ptr<const Model>& own) const;

private:
    struct Request {
        std::shared_ptr<const Project> project;
        int view = 0;
        std::string clip;

        bool operator==(const Request&) const = default;
    };

    struct Painting {
        std::shared_ptr<const Model> original;
        std::shared_ptr<const Model> model;
        int view = 0;
        float worst = 0.0f;
        float top = 1.0f;  ///< The value that is painted red.
    };

    static Painting paint(const Request& request);
    void draw_key() const;

    int view_ = 0;
    std::string clip_;
    Request requested_;
    std::optional<Job<Painting>> job_;
    Painting painting_;
};

}  // namespace sinew::viewer
