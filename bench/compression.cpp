#include <algorithm>
#include <random>

#include "bench/peers.h"
#include "bench/suite.h"
#include "compress/compress.h"
#include "compress/skin_gauge.h"
#include "pose/compressed_samples.h"
#include "sources/sources.h"

namespace sinew::bench {
namespace {

constexpr int decodes_per_clip = 64;

struct Entry {
    std::function<void(float time)> decode;
    float duration;
};

void time_decoding(Suite& suite, const char* column, const std::vector<Entry>& clips) {
    suite.time("codec/decode", column, clips.size() * decodes_per_clip, [clips] {
        std::mt19937 random(1);
        std::vector<float> shares(decodes_per_clip);
        for (float& share : shares) share = std::uniform_real_distribution(0.0f, 1.0f)(random);
        return [clips, shares] {
            for (const Entry& clip : clips) {
                for (const float share : shares) clip.decode(share * clip.duration);
            }
        };
    });
}

}  // namespace

/// Every clip as authored, on its own skeleton. There is no mesh, since ACL knows only a shell around each joint.
void add_compression(Suite& suite, const Subject& subject) {
    if (!suite.wants("codec/size") && !suite.wants("codec/decode")) return;
    const Sources& sources = *subject.project.sources;
    std::vector<Entry> ours;
    std::vector<Entry> theirs;
    glm::dvec3 bytes(0.0);
    glm::vec2 errors(0.0f);
    for (const ImportedClip& source : sources.clips) {
        const Skeleton& skeleton = source.own_skeleton ? *source.own_skeleton : sources.skeleton;
        RawClip clip = source.raw;
        clip.channel_count = 0;
        const Model no_mesh;
        const SkinGauge gauge(clip, skeleton, no_mesh, false);

        const PoseShape shape{clip.joint_count, 0};
        const std::vector<std::uint8_t> stored = compress_clip(clip, skeleton, no_mesh, default_precision);
        const std::shared_ptr<const ClipSamples> samples = load_compressed_samples(stored, shape);
        ours.push_back({[samples, pose = std::vector<Row>(shape.rows())](float time) mutable {
                            samples->sample(time, pose.data());
                        },
                        clip.duration});
        errors.x = std::max(errors.x, gauge.measure(*samples).worst);

        const PeerClip peer = peer_compressed(clip, skeleton, default_precision);
        bytes += glm::dvec3(stored.size(), samples->size_in_bytes(), peer.bytes);
        if (!peer.decode) continue;
        theirs.push_back({peer.decode, clip.duration});
        errors.y =
            std::max(errors.y, gauge.measure([&peer](float time, auto pose, auto) { peer.read(time, pose); }).worst);
    }
    if (ours.empty()) return;
    suite.note("codec/size", "sinew_bytes", bytes[0]);
    suite.note("codec/size", "loaded_bytes", bytes[1]);
    suite.note("codec/size", "sinew_mm", 1000.0 * errors.x);
    time_decoding(suite, "sinew", ours);
    if (theirs.empty()) return;
    suite.note("codec/size", "acl_bytes", bytes[2]);
    suite.note("codec/size", "acl_mm", 1000.0 * errors.y);
    time_decoding(suite, "acl", theirs);
}

}  // namespace sinew::bench
