#pragma once

#include "import/assimp/node_tree.h"
#include "import/collada/scene.h"

namespace sinew::collada {

/// Assimp 5 fails on any morph controller, and finds a skin's joints by name anywhere in the file. So it is shown the
/// skins alone, and its meshes are then given their morphs and their proper joints.
class Controllers {
public:
    /// Edits the document for Assimp. `scene` must have its nodes; it gains the morphs.
    Controllers(Document& document, Scene& scene, SourceRig& rig);

    /// Leaves a mesh with only its own texture coordinates. Call it for each of Assimp's before they are converted.
    void take_position_indices(aiMesh& mesh);

    /// `node` is the element that `mesh` hangs from.
    void amend(Element node, const aiMesh& source, SourceMesh& mesh);

private:
    /// Follows a reference through any controllers. `out_skin` is set if one is a skin.
    [[nodiscard]] Element geometry_behind(std::string_view url, Element& out_skin) const;
    [[nodiscard]] Element positions_of(Element geometry) const;
    [[nodiscard]] Element find_joint(Element instance, const std::string& name, bool is_id) const;

    void add_position_indices(Element geometry);
    void add_morphs(Element geometry, const aiMesh& source, SourceMesh& mesh);

    Document& document_;
    Scene& scene_;
    SourceRig& rig_;
    std::vector<Element> geometries_;  ///< By the number that each has for a name.
    std::vector<std::string> geometry_names_;
    std::map<Element, Element> morph_elements_;  ///< By base geometry.
    std::map<const aiMesh*, std::vector<std::size_t>> position_indices_;
};

}  // namespace sinew::collada
