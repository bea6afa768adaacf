#include "bench/peers.h"

namespace sinew::bench {

std::vector<NamedRuntime> peer_runtimes(const Workload& workload) {
    std::vector<NamedRuntime> runtimes{{"baseline", make_baseline(workload)}};
#ifdef SINEW_HAS_OZZ
    runtimes.push_back({"ozz", make_ozz(workload)});
#endif
    return runtimes;
}

PeerClip peer_compressed([[maybe_unused]] const RawClip& clip, [[maybe_unused]] const Skeleton& skeleton,
                         [[maybe_unused]] float precision) {
#ifdef SINEW_HAS_ACL
    return compress_with_acl(clip, skeleton, precision);
#else
    return {};
#endif
}

}  // namespace sinew::bench
