#pragma once

// Comes before any Highway header. The kernels keep vectors in structs, which scalable vectors cannot be in,
// and a row has eight lanes, so AVX-512 would add nothing.
#define HWY_DISABLED_TARGETS \
    (HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
