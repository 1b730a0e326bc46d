// One warp plays one game. Its 32 lanes all take the same branches, and share the work of the network and of scoring
// moves. Without CUDA a warp has one lane, so the tests run the same code on a CPU and it plays the same games.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#define OUTLINE __device__ __noinline__
#define SHARED __shared__
#define CONSTANT __constant__
constexpr int LANES = 32;

INLINE int lane() { return threadIdx.x; }
INLINE void sync() { __syncwarp(); }
INLINE int warp_sum(int value) { return __reduce_add_sync(~0u, value); }
INLINE int warp_max(int value) { return __reduce_max_sync(~0u, value); }
INLINE int count(unsigned bits) { return __popc(bits); }

// Adds the dot product of four bytes and four 16-bit weights to `sum`.
INLINE int dot(unsigned bytes, int low_weights, int high_weights, int sum) {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(low_weights), "r"(bytes));
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(high_weights), "r"(bytes));
    return sum;
}

// Tells the compiler that a pointer is to the GPU's main memory, which makes loads cheaper.
template <class T> INLINE T* global(T* pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}
#else
#include <algorithm>
#include <cmath>
#define INLINE static inline
#define OUTLINE static
#define SHARED static
#define CONSTANT static
constexpr int LANES = 1;
using std::abs, std::max, std::min;

INLINE int lane() { return 0; }
INLINE void sync() {}
INLINE int warp_sum(int value) { return value; }
INLINE int warp_max(int value) { return value; }
INLINE int count(unsigned bits) { return __builtin_popcount(bits); }

INLINE int dot(unsigned bytes, int low_weights, int high_weights, int sum) {
    const int16_t weights[] = {int16_t(low_weights), int16_t(low_weights >> 16), int16_t(high_weights),
                               int16_t(high_weights >> 16)};
    for (int place = 0; place < 4; place++) sum += int(bytes >> 8 * place & 255) * weights[place];
    return sum;
}

template <class T> INLINE T* global(T* pointer) { return pointer; }
#endif

// Four words that one instruction loads.
struct alignas(16) Quad {
    int words[4];
};

// Every lane writes the same value, once all have read the old one.
template <class T, class V> INLINE void set(T& place, V value) {
    sync();
    place = value;
}

INLINE int clamp(int value, int least, int most) { return min(max(value, least), most); }
