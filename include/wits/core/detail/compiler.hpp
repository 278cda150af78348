#pragma once

// Arithmetic of more than one operation is always inlined. An out-of-line copy could be swapped by
// the linker for one that the game compiled with other floating-point flags.
#if defined(_MSC_VER) && !defined(__clang__)
#define WITS_INLINE __forceinline
#define WITS_SIGNATURE __FUNCSIG__
#define WITS_PREFETCH(address) static_cast<void>(address)
#else
#define WITS_INLINE inline __attribute__((always_inline))
#define WITS_SIGNATURE __PRETTY_FUNCTION__
#define WITS_PREFETCH(address) __builtin_prefetch(address)
#endif

// Marks a definition in an `impl` folder. The library compiles those once, unless the game has them inline.
#if defined(WITS_INLINE_MODULES) || defined(__clang_analyzer__)
#define WITS_IMPL inline
#else
#define WITS_IMPL
#endif
