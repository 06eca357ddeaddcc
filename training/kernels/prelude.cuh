// The kernels compile as CUDA or, for a machine with no GPU, as C++.
// The caller defines N (the board's side), K (the line), P (the stones of a turn), and THREADS, the threads in a block
// of a kernel that uses SCRATCH.
typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long i64;

#ifdef __CUDACC__
#define DEVICE __device__ inline
#define RECURSIVE __device__ __noinline__
#define KERNEL extern "C" __global__ void
#define EACH(i) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i = count)
// A thread's own variable, in shared memory. In a block of few threads, the stack wastes most of each cache line.
#define SCRATCH(Type, name) __shared__ Type name##_of[THREADS]; Type &name = name##_of[threadIdx.x]
DEVICE int ones(u32 bits) { return __popc(bits); }
DEVICE int lowest(u32 bits) { return __ffs(bits) - 1; }
DEVICE int leading_zeros(u32 bits) { return __clz(bits); }
#else
#include <math.h>
#define DEVICE static inline
#define RECURSIVE static
#define KERNEL extern "C" void
#define EACH(i) for (int i = 0; i < count; i++)
#define SCRATCH(Type, name) Type name
DEVICE int ones(u32 bits) { return __builtin_popcount(bits); }
DEVICE int lowest(u32 bits) { return __builtin_ctz(bits); }
DEVICE int leading_zeros(u32 bits) { return __builtin_clz(bits); }
#endif

#define EACH_BIT(bit, bits) for (u32 rest = (bits), bit; rest && (bit = lowest(rest), true); rest &= rest - 1)
