#include "project/appearance.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "import/text.h"
#include "modifiers/attach_points.h"
#include "project/source_paths.h"
#include "sinew/maths.h"
#include "sinew/names.h"
#include "sinew/skinning.h"
#include "sources/parts.h"
#include "sources/sources.h"

namespace sinew {
namespace {

bool shows_at(const MeshNote& note, int detail) {
    return !note.is_hidden && note.first_detail <= detail && detail <= note.last_detail;
}

/// About how far a rigid mesh reaches from end to end.
float length_of(const Mesh& mesh, const Affine& model_from_bind) {
    glm::vec3 low = mesh.vertices.front().position;
    glm::vec3 high = low;
    for (const Vertex& vertex : mesh.vertices) {
        low = glm::min(low, vertex.position);
        high = glm::max(high, vertex.position);
    }
    return glm::length(transform_vector(model_from_bind, high - low));
}

/// A game's character often comes with every weapon in its hands, for the game to choose among. Of the large rigid
/// meshes that hang side by side in a skinned hand, the first is kept.
void hide_spare_weapons(const Analysis& analysis, std::span<const Affine> rest, const AppearanceSpec& spec,
                        Appearance& appearance) {
    constexpr float min_weapon_length = 0.25f;  // Of the body's height: more than a magazine, a scope or a gauntlet.
    const Model& model = *analysis.model;
    const Skeleton& skeleton = analysis.skeleton;
    const std::vector<MeshNote>& notes = analysis.sources->mesh_notes;
    if (std::ranges::none_of(notes, &MeshNote::is_skinned)) return;

    std::map<int, std::string> held;  // By the joint that holds it.
    std::vector<std::string> spares;
    for (std::size_t mesh = 0; mesh < notes.size(); ++mesh) {
        const SkinSlot& slot = model.skin[model.meshes[mesh].vertices.front().slots[0]];
        const int holder = skeleton.parents[slot.joint];
        const auto is_its_hand = [&](const Arm& arm) {
            return holder != no_joint && arm.wrist != no_joint && skeleton.is_under(holder, arm.wrist);
        };
        if (notes[mesh].is_skinned || !appearance.shows_unasked[mesh] ||
            std::ranges::none_of(analysis.body.arms, is_its_hand) ||
            length_of(model.meshes[mesh], rest[slot.joint] * slot.joint_from_bind) <
                min_weapon_length * analysis.body.height)
            continue;
        const std::string& name = notes[mesh].name;
        if (held.try_emplace(holder, name).first->second != name && index_of(spares, name) < 0) spares.push_back(name);
    }
    for (std::size_t mesh = 0; mesh < notes.size(); ++mesh) {
        if (index_of(spares, notes[mesh].name) >= 0) appearance.shows_unasked[mesh] = false;
    }
    std::erase_if(spares, [&](const std::string& name) { return index_of(spec.show, name) >= 0; });
    if (spares.empty()) return;
    appearance.problems.push_back(
        {Severity::notice, analysis.sources->model_file.string(),
         fmt::format("a hand holds one thing at a time, so these are hidden: {}", listed(spares))});
}

void require_known_names(const char* kind, std::span<const std::string> names, std::span<const std::string> known,
                         const Origin& origin) {
    for (const std::string& name : names) {
        if (index_of(known, name) < 0) throw SpecError(origin, unknown_name(kind, name, known));
    }
}

void set_hidden_aside(std::span<const MeshNote> notes, const AppearanceSpec& spec, Appearance& appearance,
                      Model& model) {
    require_known_names("mesh", spec.hide, names_of(notes), spec.origin);
    require_known_names("mesh", spec.show, names_of(notes), spec.origin);
    require_known_names("material", spec.hide_materials, names_of(model.materials), spec.origin);
    std::vector<Mesh> meshes = std::exchange(model.meshes, {});
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        const std::string& name = notes[index].name;
        const bool shows = (appearance.shows_unasked[index] || index_of(spec.show, name) >= 0) &&
                           index_of(spec.hide, name) < 0 &&
                           index_of(spec.hide_materials, model.materials[meshes[index].material].name) < 0;
        (shows ? model.meshes : model.hidden_meshes).push_back(std::move(meshes[index]));
        if (shows) appearance.source_meshes.push_back(static_cast<int>(index));
    }
}

/// The mesh as its file shows it at rest, all on one slot.
Mesh frozen(Mesh mesh, std::span<const Affine> palette, std::span<const SkinnedVertex> at_rest, std::uint16_t slot) {
    const bool mirrors = determinant(palette[mesh.vertices.front().slots[0]]) < 0.0f;
    for (std::size_t index = 0; index < mesh.vertices.size(); ++index) {
        Vertex& vertex = mesh.vertices[index];
        if (!mesh.tangents.empty()) {
            glm::vec4& tangent = mesh.tangents[index];
            tangent = {unit_across(transform_vector(palette[vertex.slots[0]], tangent), at_rest[index].normal),
                       mirrors ? -tangent.w : tangent.w};
        }
        vertex = {at_rest[index].position, at_rest[index].normal, vertex.uv, vertex.colour, {slot, slot, slot, slot}};
    }
    if (mirrors) std::ranges::reverse(mesh.indices);
    mesh.morphs.clear();
    mesh.dual_quaternion_shares.clear();
    return mesh;
}

void add_prop(const Sources& prop, const SkinSlot& slot, Model& model) {
    const Model& own = *prop.model;
    std::vector<Affine> palette(own.skin.size());
    fill_palette(own, to_model_space(prop.skeleton, prop.skeleton.rest), palette);
    Skinner skinner(own);
    std::span<const SkinnedVertex> at_rest = skinner.skin(palette, prop.skeleton.rest_channels);
    for (std::size_t index = 0; index < own.meshes.size(); ++index) {
        if (shows_at(prop.mesh_notes[index], 0)) {
            model.meshes.push_back(
                frozen(own.meshes[index], palette, at_rest, static_cast<std::uint16_t>(model.skin.size())));
            model.meshes.back().material += static_cast<int>(model.materials.size());
        }
        at_rest = at_rest.subspan(own.meshes[index].vertices.size());
    }
    const auto renumber = [&model](int& texture) {
        texture += texture < 0 ? 0 : static_cast<int>(model.textures.size());
    };
    for (Material material : own.materials) {
        renumber(material.texture);
        for_each_map(material, [&](TextureMap& map) { renumber(map.texture); });
        model.materials.push_back(std::move(material));
    }
    model.textures.insert(model.textures.end(), own.textures.begin(), own.textures.end());
    model.skin.push_back(slot);
    add_copyright(model.copyright, own.copyright);
}

std::shared_ptr<const Sources> read_prop(const PropSpec& spec, const std::filesystem::path& path,
                                         const Appearance* earlier) {
    if (spec.file.path.empty()) throw SpecError(spec.origin, "a prop needs a \"file\"");
    if (earlier && earlier->prop_files.contains(path)) return earlier->prop_files.at(path);
    try {
        auto prop = std::make_shared<const Sources>(load_sources(std::span(&path, 1)));
        if (prop->model->meshes.empty()) throw Error(path.string() + ": it has no mesh, so it cannot be a prop");
        return prop;
    } catch (const MachineError&) {
        throw;
    } catch (const Error& error) {
        throw SpecError(spec.origin, error.what());
    }
}

}  // namespace

float carried_scale(const std::filesystem::path& prop, float height) {
    Model model;
    add_prop(*read_prop({{prop.string()}}, prop, nullptr), {}, model);
    float length = 0.0f;
    for (const Mesh& mesh : model.meshes) length = std::max(length, length_of(mesh, {}));
    const bool could_carry = length > 0.02f * height && length < 1.25f * height;
    return could_carry || !(length > 0.0f) ? 1.0f : 0.6f * height / length;
}

Transform point_from_prop(const PropSpec& prop) noexcept {
    return {prop.offset, glm::quat(glm::radians(prop.rotation)), glm::vec3(prop.scale)};
}

std::shared_ptr<const Appearance> make_appearance(const Analysis& analysis, const CharacterFile& document,
                                                  const std::filesystem::path& character_file,
                                                  const Appearance* earlier) {
    const AppearanceSpec& spec = document.appearance;
    const auto appearance = std::make_shared<Appearance>();
    if (spec.detail < 0) throw SpecError(spec.origin, "the level of detail cannot be negative");
    const std::vector<Affine> rest = to_model_space(analysis.skeleton, analysis.skeleton.rest);
    const std::vector<AttachPoint> points =
        compile_attach_points(document.post, analysis.skeleton, analysis.body, rest);

    const std::vector<MeshNote>& notes = analysis.sources->mesh_notes;
    for (const MeshNote& note : notes) appearance->shows_unasked.push_back(shows_at(note, spec.detail));
    hide_spare_weapons(analysis, rest, spec, *appearance);
    if (const auto hidden = std::ranges::count_if(notes, &MeshNote::is_hidden); hidden > 0) {
        appearance->problems.push_back(
            {Severity::notice, analysis.sources->model_file.string(),
             "the file hides " + counted(static_cast<std::size_t>(hidden), "mesh", "meshes")});
    }
    Model model = *analysis.model;
    set_hidden_aside(notes, spec, *appearance, model);

    for (const PropSpec& prop : spec.props) {
        const auto point = std::ranges::find(points, prop.point, &AttachPoint::name);
        if (point == points.end())
            throw SpecError(prop.origin, unknown_name("attach point", prop.point, names_of(points)));
        if (!(prop.scale > 0.0f)) throw SpecError(prop.origin, "a prop's scale must be more than 0");
        const std::filesystem::path path = source_path(prop.file, character_file);
        std::shared_ptr<const Sources>& file = appearance->prop_files[path];
        if (!file) {
            file = read_prop(prop, path, earlier);
            appearance->problems.insert(appearance->problems.end(), file->problems.begin(), file->problems.end());
        }
        appearance->props.push_back({static_cast<int>(model.skin.size()), point->joint_from_point});
        add_prop(*file, {point->joint, point->joint_from_point * to_affine(point_from_prop(prop))}, model);
    }
    appearance->source_meshes.resize(model.meshes.size(), -1);

    const bool is_bare = model.hidden_meshes.empty() && spec.props.empty();
    appearance->model = is_bare ? analysis.model : std::make_shared<const Model>(std::move(model));
    return appearance;
}

}  // namespace sinew
