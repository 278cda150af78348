#pragma once

// Arithmetic of more than one operation is always inlined. An out-of-line copy could be swapped by
// the linker for one that the game compiled with other floating-point flags.
#if defined(_MSC_VER) && !defined(__clang__)
#define WITS_INLINE __forceinline
#define WITS_PREFETCH(address) static_cast<void>(address)
#else
#define WITS_INLINE inline __attribute__((always_inline))
#define WITS_PREFETCH(address) __builtin_prefetch(address)
#endif
