// ACL with its default settings, and the same error bound and 3 cm shell that Sinew is given.
#include <acl/compression/compress.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include "bench/peers.h"
#include "sinew/error.h"

namespace sinew::bench {
namespace {

acl::ansi_allocator allocator;

struct Decoder final : acl::track_writer {
    Decoder(acl::compressed_tracks* compressed, int joints) : tracks(compressed), pose(joints) {
        context.initialize(*tracks);
    }
    Decoder(const Decoder&) = delete;
    ~Decoder() { allocator.deallocate(tracks, tracks->get_size()); }

    void RTM_SIMD_CALL write_rotation(std::uint32_t joint, rtm::quatf_arg0 value) { pose[joint].rotation = value; }
    void RTM_SIMD_CALL write_translation(std::uint32_t joint, rtm::vector4f_arg0 value) {
        pose[joint].translation = value;
    }
    void RTM_SIMD_CALL write_scale(std::uint32_t joint, rtm::vector4f_arg0 value) { pose[joint].scale = value; }

    void decode(float time) {
        context.seek(time, acl::sample_rounding_policy::none);
        context.decompress_tracks(*this);
    }

    acl::compressed_tracks* tracks;
    acl::decompression_context<acl::default_transform_decompression_settings> context;
    std::vector<rtm::qvvf> pose;
};

acl::track_array_qvvf tracks_of(const RawClip& clip, const Skeleton& skeleton, float precision) {
    const float rate =
        clip.duration > 0.0f && clip.frame_count > 1 ? static_cast<float>(clip.frame_count - 1) / clip.duration : 30.0f;
    acl::track_array_qvvf tracks(allocator, clip.joint_count);
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    for (int joint = 0; joint < clip.joint_count; ++joint) {
        acl::track_desc_transformf description;
        description.output_index = joint;
        description.parent_index =
            skeleton.parents[joint] == no_joint ? acl::k_invalid_track_index : skeleton.parents[joint];
        description.precision = precision;
        const glm::vec4& row = rest[joint].rows[0];
        description.shell_distance = 0.03f / std::hypot(row.x, row.y, row.z);
        acl::track_qvvf track = acl::track_qvvf::make_reserve(description, allocator, clip.frame_count, rate);
        for (int frame = 0; frame < clip.frame_count; ++frame) {
            const Transform& local = clip.pose(frame)[joint];
            const glm::quat& turn = local.rotation;
            track[frame] = rtm::qvv_set(rtm::quat_normalize(rtm::quat_set(turn.x, turn.y, turn.z, turn.w)),
                                        rtm::vector_load3(&local.translation.x), rtm::vector_load3(&local.scale.x));
        }
        tracks[joint] = std::move(track);
    }
    return tracks;
}

}  // namespace

PeerClip compress_with_acl(const RawClip& clip, const Skeleton& skeleton, float precision) {
    acl::qvvf_transform_error_metric metric;
    acl::compression_settings settings = acl::get_default_compression_settings();
    settings.error_metric = &metric;
    acl::output_stats stats;
    acl::compressed_tracks* compressed = nullptr;
    const acl::error_result result =
        acl::compress_track_list(allocator, tracks_of(clip, skeleton, precision), settings, compressed, stats);
    if (result.any()) throw Error(std::string("ACL refused a clip: ") + result.c_str());

    const auto decoder = std::make_shared<Decoder>(compressed, clip.joint_count);
    const auto read = [decoder](float time, std::span<Transform> pose) {
        decoder->decode(time);
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            const rtm::qvvf& local = decoder->pose[joint];
            rtm::vector_store3(local.translation, &pose[joint].translation.x);
            rtm::vector_store3(local.scale, &pose[joint].scale.x);
            pose[joint].rotation = glm::quat(rtm::quat_get_w(local.rotation), rtm::quat_get_x(local.rotation),
                                             rtm::quat_get_y(local.rotation), rtm::quat_get_z(local.rotation));
        }
    };
    return {compressed->get_size(), [decoder](float time) { decoder->decode(time); }, read};
}

}  // namespace sinew::bench
