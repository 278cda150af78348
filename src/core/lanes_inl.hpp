// The operations that vector kernels are written in. It has no include guard, because it is included
// once inside each Highway target's namespace, and once with WITS_PORTABLE_LANES for plain floats.
// Only operations that IEEE 754 rounds exactly are offered: no fused multiply-add, estimate or sum
// across lanes.

#ifdef WITS_PORTABLE_LANES

#define WITS_LANES_INLINE WITS_INLINE
using Floats = float;
using Mask = bool;
inline constexpr std::uint32_t lane_count = 1;

WITS_LANES_INLINE Floats splat(float value) { return value; }
WITS_LANES_INLINE Floats load(const float* from) { return *from; }
WITS_LANES_INLINE void store(Floats value, float* to) { *to = value; }
WITS_LANES_INLINE Floats root(Floats value) { return math::sqrt(value); }
WITS_LANES_INLINE Floats larger(Floats a, Floats b) { return a > b ? a : b; }
WITS_LANES_INLINE Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
WITS_LANES_INLINE Floats choose(Mask mask, Floats yes, Floats no) { return mask ? yes : no; }
WITS_LANES_INLINE Floats only_if(Mask mask, Floats value) { return mask ? value : 0; }
WITS_LANES_INLINE bool any(Mask mask) { return mask; }
WITS_LANES_INLINE bool all(Mask mask) { return mask; }
WITS_LANES_INLINE std::uint32_t lanes_of(Mask mask) { return mask ? 1 : 0; }

#else

#define WITS_LANES_INLINE HWY_INLINE
namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr auto lane_count = static_cast<std::uint32_t>(hn::MaxLanes(Tag{}));

WITS_LANES_INLINE Floats splat(float value) { return hn::Set(Tag{}, value); }
WITS_LANES_INLINE Floats load(const float* from) { return hn::LoadU(Tag{}, from); }
WITS_LANES_INLINE void store(Floats value, float* to) { hn::StoreU(value, Tag{}, to); }
WITS_LANES_INLINE Floats root(Floats value) { return hn::Sqrt(value); }
WITS_LANES_INLINE Floats larger(Floats a, Floats b) { return hn::Max(a, b); }
WITS_LANES_INLINE Floats smaller(Floats a, Floats b) { return hn::Min(a, b); }
WITS_LANES_INLINE Floats choose(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }
WITS_LANES_INLINE Floats only_if(Mask mask, Floats value) { return hn::IfThenElseZero(mask, value); }
WITS_LANES_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag{}, mask); }
WITS_LANES_INLINE bool all(Mask mask) { return hn::AllTrue(Tag{}, mask); }
/// One bit for each lane.
WITS_LANES_INLINE std::uint32_t lanes_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag{}, mask, bytes.data());
  return bytes[0] | std::uint32_t{bytes[1]} << 8U;
}

#endif

struct Vectors {
  Floats x;
  Floats y;
  Floats z;
};

WITS_LANES_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
WITS_LANES_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
WITS_LANES_INLINE Vectors operator*(const Vectors& v, Floats scale) {
  return {v.x * scale, v.y * scale, v.z * scale};
}
WITS_LANES_INLINE Floats squared(const Vectors& v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

/// `columns[axis][at]` is one float.
template <class Columns>
WITS_LANES_INLINE Vectors load(const Columns& columns, std::size_t at) {
  return {load(&columns[0][at]), load(&columns[1][at]), load(&columns[2][at])};
}
template <class Columns>
WITS_LANES_INLINE void store(const Vectors& v, Columns& columns, std::size_t at) {
  store(v.x, &columns[0][at]);
  store(v.y, &columns[1][at]);
  store(v.z, &columns[2][at]);
}

/// The same direction, no longer than `limit`.
WITS_LANES_INLINE Vectors truncated(const Vectors& v, Floats limit) {
  const Floats size = root(squared(v));
  return v * choose(size > limit, limit / larger(size, splat(1e-30F)), splat(1));
}

#undef WITS_LANES_INLINE
