#include "sources/model_choice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "import/text.h"
#include "sinew/names.h"
#include "sources/binding.h"
#include "sources/evidence.h"
#include "sources/parts.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// A file that has meshes.
struct MeshFile {
    std::size_t index = 0;
    std::string name;
    Coverage coverage;
    std::size_t vertices = 0;
    std::size_t clips = 0;  ///< That move.
    bool is_skinned = false;
    bool is_rigged = false;  ///< Skinned, or rigid parts that some clip moves.

    /// Its mesh may only stand in for the model.
    [[nodiscard]] bool is_clip_file() const { return clips == 1 || (clips > 0 && name.find('@') != std::string::npos); }
};

/// The files of one character; the first gives the skeleton.
struct Outfit {
    std::vector<const MeshFile*> files;
    Coverage coverage;
    float score = 0.0f;

    [[nodiscard]] bool has(const MeshFile& file) const { return std::ranges::count(files, &file) > 0; }
};

bool has_motion(const SourceClip& clip) {
    constexpr double shortest = 0.1;  // Seconds. Exporters write a take of a frame or two for a model.
    bool moves = false;
    for_each_track(clip, [&moves](const auto& track, int) { moves = moves || track.moves(); });
    return moves && clip.duration > shortest;
}

class ModelChooser {
public:
    ModelChooser(std::vector<LoadedFile>& files, Sources& sources) : files_(files), sources_(sources) {
        for (const LoadedFile& file : files) paths_.emplace_back(file.rig.file);
        for (std::size_t index = 0; index < files.size(); ++index) {
            if (!files[index].rig.meshes.empty()) meshed_.push_back({index});
        }
    }

    std::size_t choose(const LoadOptions& options) {
        if (meshed_.empty() && options.model.empty()) return 0;
        if (files_.size() == 1 && options.model.empty()) return 0;
        for (MeshFile& file : meshed_) examine(file);
        const std::vector<Outfit> outfits = ranked(grouped());
        const bool is_stored = options.keeps_order && options.model.empty();
        const Outfit chosen = !options.model.empty() ? stated(options.model)
                              : is_stored            ? first_of(outfits)
                                                     : outfits[0];

        // A prop does not take the place of a skeleton that has no mesh.
        const auto bare = std::ranges::find_if(files_, [](const LoadedFile& file) { return file.rig.meshes.empty(); });
        if (options.model.empty() && !is_stored && !chosen.files[0]->is_rigged && bare != files_.end()) {
            for (const MeshFile& file : meshed_) tell_of_prop(file);
            return set_aside(static_cast<std::size_t>(bare - files_.begin()), meshed_indices());
        }
        if (meshed_.size() > 1) note_choice(chosen, outfits, !options.model.empty() || is_stored);
        const std::vector<std::size_t> others = tell_of_the_rest(chosen, is_stored);
        SourceRig& model = rig(*chosen.files[0]);
        for (const MeshFile* part : std::span(chosen.files).subspan(1)) {
            join_part(rig(*part), model);
            const auto is_repeated = [&model](const SourceClip& clip) {
                return std::ranges::count(model.clips, clip.name, &SourceClip::name) > 0;
            };
            if (!is_stored) std::erase_if(rig(*part).clips, is_repeated);
        }
        return set_aside(chosen.files[0]->index, others);
    }

private:
    [[nodiscard]] SourceRig& rig(const MeshFile& file) const { return files_[file.index].rig; }

    [[nodiscard]] std::vector<std::size_t> meshed_indices() const {
        std::vector<std::size_t> indices;
        for (const MeshFile& file : meshed_) indices.push_back(file.index);
        return indices;
    }

    void examine(MeshFile& file) const {
        const SourceRig& own = rig(file);
        file.name = shortest_name(own.file, paths_);
        file.coverage = coverage_of(own);
        for (const SourceMesh& mesh : own.meshes) file.vertices += mesh.mesh.vertices.size();
        file.clips = std::ranges::count_if(own.clips, has_motion);
        file.is_skinned = std::ranges::any_of(own.meshes, &SourceMesh::is_skinned);
        const auto drives_it = [&own](const LoadedFile& other) {
            return other.rig.meshes.empty() && !is_another_skeleton(other.rig, own, bind_by_name(other.rig, own));
        };
        file.is_rigged = file.is_skinned || file.clips > 0 || std::ranges::any_of(files_, drives_it);
    }

    /// All that the files on `file`'s skeleton cover between them.
    [[nodiscard]] Coverage figure_of(const MeshFile& file) const {
        Coverage figure = file.coverage;
        for (const MeshFile& other : meshed_) {
            if (other.is_skinned && other.vertices != file.vertices && share_skeleton(rig(file), rig(other)))
                figure.add(other.coverage);
        }
        return figure;
    }

    [[nodiscard]] bool fits(const MeshFile& part, const Outfit& outfit) const {
        const MeshFile& base = *outfit.files[0];
        const auto is_rival = [&part](const MeshFile* other) { return other->coverage.is_same_place(part.coverage); };
        return part.is_skinned && base.is_skinned && (!base.is_clip_file() || part.is_clip_file()) &&
               share_skeleton(rig(part), rig(base)) && std::ranges::none_of(outfit.files, is_rival);
    }

    /// Parts join each other first. Those that make no whole figure then go onto one.
    [[nodiscard]] std::vector<Outfit> grouped() const {
        std::vector<const MeshFile*> order;
        for (const MeshFile& file : meshed_) order.push_back(&file);
        std::ranges::sort(order, [](const MeshFile* a, const MeshFile* b) {
            return std::tuple(b->coverage.joints.size(), b->vertices, a->name) <
                   std::tuple(a->coverage.joints.size(), a->vertices, b->name);
        });
        std::vector<Outfit> wholes;
        std::vector<Outfit> partial;
        for (const MeshFile* file : order) {
            if (!file->is_skinned || file->coverage.is_all_of(figure_of(*file))) {
                wholes.push_back({{file}, file->coverage});
                continue;
            }
            auto home = std::ranges::find_if(partial, [&](const Outfit& outfit) { return fits(*file, outfit); });
            if (home == partial.end()) home = partial.emplace(home);
            home->files.push_back(file);
            home->coverage.add(file->coverage);
        }
        const std::ptrdiff_t bodies = std::ssize(wholes);
        for (const Outfit& parts : partial) {
            bool is_worn = false;
            if (!parts.coverage.is_all_of(figure_of(*parts.files[0]))) {
                for (Outfit& body : std::span(wholes).first(bodies)) {
                    for (const MeshFile* part : parts.files) {
                        if (!fits(*part, body)) continue;
                        body.files.push_back(part);
                        is_worn = true;
                    }
                }
            }
            if (!is_worn) wholes.push_back(parts);
        }
        return wholes;
    }

    [[nodiscard]] std::vector<Outfit> ranked(std::vector<Outfit> outfits) const {
        std::size_t most_joints = 0;
        for (const Outfit& outfit : outfits) most_joints = std::max(most_joints, outfit.coverage.joints.size());
        const auto first_rigged = std::ranges::find_if(meshed_, &MeshFile::is_rigged);
        for (Outfit& outfit : outfits) {
            namespace of = evidence::model;
            const MeshFile& base = *outfit.files[0];
            const fs::path& path = paths_[base.index];
            const bool is_first =
                first_rigged != meshed_.end() && files_[first_rigged->index].is_named && outfit.has(*first_rigged);
            outfit.score = of::is_rigged * base.is_rigged + of::is_skinned * base.is_skinned +
                           of::has_full_rig * (3 * outfit.coverage.joints.size() >= most_joints) +
                           of::has_no_clips * (base.clips == 0) + of::is_clip_file * base.is_clip_file() +
                           of::is_named_first * is_first + of::is_export * rig(base).exported_from.has_value() +
                           of::each_clip * static_cast<float>(std::min<std::size_t>(base.clips, 8)) +
                           of::tenfold_vertices * std::log10(static_cast<float>(base.vertices) + 1.0f);
            if (!files_[base.index].is_named) outfit.score += of::each_subfolder * static_cast<float>(depth_of(path));
        }
        std::ranges::sort(outfits, [](const Outfit& a, const Outfit& b) {
            return std::tie(b.score, a.files[0]->name) < std::tie(a.score, b.files[0]->name);
        });
        return outfits;
    }

    /// Under the shallowest of the files.
    [[nodiscard]] std::ptrdiff_t depth_of(const fs::path& path) const {
        const auto parts = [](const fs::path& any) { return std::distance(any.begin(), any.end()); };
        return parts(path) - parts(*std::ranges::min_element(paths_, {}, parts));
    }

    [[nodiscard]] Outfit stated(std::span<const std::string> names) const {
        Outfit outfit;
        for (const std::string& name : names) {
            const auto found = std::ranges::find_if(
                meshed_, [&](const MeshFile& file) { return names_file(name, paths_[file.index]); });
            if (found == meshed_.end()) throw SpecError({}, unknown_name("model", name, names_of(meshed_)));
            if (!outfit.has(*found)) outfit.files.push_back(&*found);
        }
        return outfit;
    }

    /// The first character, unless its file only holds a clip for a model of the same skeleton.
    [[nodiscard]] Outfit first_of(std::span<const Outfit> outfits) const {
        const auto skinned = std::ranges::find_if(meshed_, &MeshFile::is_skinned);
        const MeshFile& first = skinned == meshed_.end() ? meshed_[0] : *skinned;
        const auto found = std::ranges::find_if(outfits, [&](const Outfit& outfit) {
            const MeshFile& base = *outfit.files[0];
            return outfit.has(first) ||
                   (first.is_clip_file() && base.clips == 0 && share_skeleton(rig(first), rig(base)));
        });
        return found == outfits.end() ? Outfit{{&first}} : *found;
    }

    void note_choice(const Outfit& chosen, std::span<const Outfit> outfits, bool is_stated) {
        for (const MeshFile* file : chosen.files) sources_.model_names.push_back(file->name);
        Decision& decision = sources_.model_decision.emplace(Decision{"model", chosen.files[0]->name});
        for (const MeshFile* part : std::span(chosen.files).subspan(1)) decision.choice += ", " + part->name;
        for (const Outfit& other : outfits) {
            const MeshFile& base = *other.files[0];
            if (chosen.has(base) || !base.is_rigged || is_copy(base, chosen)) continue;
            sources_.other_models.push_back(base.name);
            if (!decision.runner_up.empty()) continue;
            decision.runner_up = base.name;
            if (!is_stated) decision.confidence = evidence::confidence(chosen.score - other.score);
        }
    }

    /// A clip is often saved with the model's own mesh.
    [[nodiscard]] static bool is_copy(const MeshFile& file, const Outfit& chosen) {
        return file.is_clip_file() && file.vertices == chosen.files[0]->vertices;
    }

    void tell(const MeshFile& file, std::string message) {
        sources_.problems.push_back({Severity::notice, rig(file).file, std::move(message)});
    }
    void tell_of_prop(const MeshFile& file) { tell(file, "its mesh has no rig, so it is a prop, and is not shown"); }

    /// Gives the files that are other characters with clips of their own.
    std::vector<std::size_t> tell_of_the_rest(const Outfit& chosen, bool keeps_all) {
        std::vector<std::size_t> others;
        const bool has_own_clips =
            std::ranges::any_of(chosen.files, [](const MeshFile* file) { return file->clips > 1; });
        for (const MeshFile& file : meshed_) {
            if (chosen.has(file) || is_copy(file, chosen)) continue;
            if (!file.is_rigged) {
                tell_of_prop(file);
            } else if (!keeps_all && has_own_clips && file.clips > 1 && !files_[file.index].is_named) {
                tell(file, fmt::format("passed over, as it is another character; --model {} opens it", file.name));
                others.push_back(file.index);
            } else {
                tell(file, fmt::format("its mesh is not shown, as {} is the model; --model {} shows it",
                                       chosen.files[0]->name, file.name));
            }
        }
        return others;
    }

    /// Gives the index that `model` has afterwards.
    std::size_t set_aside(std::size_t model, const std::vector<std::size_t>& others) {
        for (auto index = others.rbegin(); index != others.rend(); ++index) {
            files_.erase(files_.begin() + static_cast<std::ptrdiff_t>(*index));
            if (*index < model) --model;
        }
        return model;
    }

    std::vector<LoadedFile>& files_;
    Sources& sources_;
    std::vector<fs::path> paths_;
    std::vector<MeshFile> meshed_;
};

}  // namespace

std::size_t choose_model(std::vector<LoadedFile>& files, const LoadOptions& options, Sources& sources) {
    return ModelChooser(files, sources).choose(options);
}

bool names_file(std::string_view name, const fs::path& path) {
    const std::string wanted = "/" + to_text(fs::path(name).lexically_normal().generic_string());
    const auto ends_so = [&wanted](const fs::path& whole) {
        return ("/" + to_text(whole.generic_string())).ends_with(wanted);
    };
    const fs::path whole = fs::absolute(path).lexically_normal();
    return ends_so(whole) || ends_so(fs::path(whole).replace_extension());
}

std::string shortest_name(const fs::path& path, std::span<const fs::path> paths) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    fs::path tail;
    std::string name;
    for (auto part = whole.end(); part != whole.begin();) {
        --part;
        tail = tail.empty() ? *part : *part / tail;
        // Without its drive, a name that starts at the root fits no file.
        name = to_text((tail.has_root_directory() ? whole : tail).generic_string());
        const auto is_rival = [&](const fs::path& other) {
            return other != path && other.filename() == path.filename() && names_file(name, other);
        };
        if (std::ranges::none_of(paths, is_rival)) break;
    }
    return name;
}

}  // namespace sinew
