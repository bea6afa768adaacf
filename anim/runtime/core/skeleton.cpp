#include "sinew/skeleton.h"

#include "sinew/names.h"

namespace sinew {

int Skeleton::add_joint(std::string name, int parent, const Transform& local_rest, bool is_hidden) {
    names.push_back(std::move(name));
    parents.push_back(parent);
    rest.push_back(local_rest);
    hidden.push_back(is_hidden);
    return joint_count() - 1;
}

int Skeleton::add_channel(std::string name, float rest_value) {
    channel_names.push_back(std::move(name));
    rest_channels.push_back(rest_value);
    return channel_count() - 1;
}

int Skeleton::find_joint(std::string_view name) const noexcept {
    return index_of(names, name);
}

int Skeleton::find_channel(std::string_view name) const noexcept {
    return index_of(channel_names, name);
}

bool Skeleton::is_under(int joint, int ancestor) const noexcept {
    while (joint > ancestor) joint = parents[joint];
    return joint == ancestor && joint != no_joint;
}

std::vector<Affine> to_model_space(const Skeleton& skeleton, std::span<const Transform> local_pose) {
    std::vector<Affine> model_pose(local_pose.size());
    for (std::size_t joint = 0; joint < local_pose.size(); ++joint) {
        const Affine local = to_affine(local_pose[joint]);
        const int parent = skeleton.parents[joint];
        model_pose[joint] = parent == no_joint ? local : model_pose[parent] * local;
    }
    return model_pose;
}

}  // namespace sinew
