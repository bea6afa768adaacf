#include "import/collada/scene.h"

namespace sinew::collada {

Scene take_nodes(Document& document) {
    Scene scene;
    for (Element node : document.nodes) {
        const std::string name = node.attribute("name").value();
        node.remove_attribute("name");
        node.append_attribute("name").set_value(scene.nodes.size());
        scene.nodes[node] = {name, take_steps(node)};
    }
    return scene;
}

}  // namespace sinew::collada
