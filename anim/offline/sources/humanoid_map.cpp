#include "sources/humanoid_map.h"

#include <algorithm>

namespace sinew {

BodySpec mapped_humanoid(const SourceRig& rig, const JointLayout& layout) {
    const auto joint = [&](const std::string& bone) {
        const auto node = std::ranges::find(rig.nodes, bone, &SourceNode::human_bone);
        const int found =
            node == rig.nodes.end() ? no_joint : layout.joint_of(static_cast<int>(node - rig.nodes.begin()));
        return found == no_joint ? std::string() : layout.skeleton().names[found];
    };
    BodySpec body{.hips = joint("hips"),
                  .spine = {joint("spine"), joint("chest"), joint("upperChest")},
                  .neck = {joint("neck")},
                  .head = joint("head"),
                  .kind = BodyKind::humanoid};
    if (body.hips.empty()) return {};
    for (const std::string side : {"left", "right"}) {
        const LegSpec leg{
            joint(side + "UpperLeg"), joint(side + "LowerLeg"), joint(side + "Foot"), {joint(side + "Toes")}};
        if (leg.hip.empty() || leg.ankle.empty()) return {};
        body.legs.push_back(leg);
        const ArmSpec arm{joint(side + "Shoulder"), joint(side + "UpperArm"), joint(side + "LowerArm"),
                          joint(side + "Hand")};
        if (!arm.shoulder.empty() && !arm.wrist.empty()) body.arms.push_back(arm);
    }
    if (body.arms.size() != 2) body.arms.clear();
    return body;
}

}  // namespace sinew
