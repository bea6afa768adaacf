#pragma once

#include "pose/pose.h"

// Comes before any Highway header. The kernels keep vectors in structs, which scalable vectors cannot be in.
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)

// Every ARM64 processor has NEON, but Highway 1.0 would choose it at run time, and only beside the crypto extension.
// This is its switch for choosing at compile time.
#if defined(__aarch64__) && !defined(TOOLCHAIN_MISS_SYS_AUXV_H)
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

// How wide a vector may be depends on what its lanes hold. A file that compiles kernels defines SINEW_LANES as one of
// these namespaces, and its kernels go there.
namespace sinew {
namespace row_lanes {
constexpr int max_width = lanes;
}
namespace leg_lanes {
constexpr int max_width = 4;
}
namespace batch_lanes {
constexpr int max_width = max_batch_size;
}
}  // namespace sinew
