// Moves structs into and out of lanes, 16 bytes at a time. Included like lanes_inl.hpp, and after it.
// `record(lane)` gives the address of that lane's struct, and `offset` is in bytes.

/// Four consecutive words of each lane's record.
struct Quad {
  Vectors first;
  Floats last;
};

#if defined(WITS_PORTABLE_LANES) || HWY_TARGET == HWY_SCALAR

template <class Record>
WITS_INLINE Quad load_quad(Record record, std::size_t offset) {
  std::array<float, 4> words;
  std::memcpy(words.data(), reinterpret_cast<const std::byte*>(record(0)) + offset, sizeof(words));
  return {{load(words.data()), load(&words[1]), load(&words[2])}, load(&words[3])};
}

template <class Record>
WITS_INLINE void store_quad(const Quad& quad, Record record, std::size_t offset) {
  std::array<float, 4> words;
  store(quad.first.x, words.data());
  store(quad.first.y, &words[1]);
  store(quad.first.z, &words[2]);
  store(quad.last, &words[3]);
  std::memcpy(reinterpret_cast<std::byte*>(record(0)) + offset, words.data(), sizeof(words));
}

#else

/// Block n of the result, 16 bytes, comes from the record of `lane + 4n`.
template <class Width, class Record>
WITS_INLINE hn::Vec<Width> load_blocks(Width width, Record record, std::size_t offset, std::size_t lane) {
  if constexpr (hn::MaxLanes(Width{}) == 4) {
    return hn::LoadU(width, reinterpret_cast<const float*>(record(lane)) + offset / sizeof(float));
  } else {
    const hn::Half<Width> half;
    return hn::Combine(width, load_blocks(half, record, offset, lane + hn::MaxLanes(half)),
                       load_blocks(half, record, offset, lane));
  }
}

template <class Width, class Record>
WITS_INLINE void store_blocks(Width width, hn::Vec<Width> blocks, Record record, std::size_t offset,
                              std::size_t lane) {
  if constexpr (hn::MaxLanes(Width{}) == 4) {
    hn::StoreU(blocks, width, reinterpret_cast<float*>(record(lane)) + offset / sizeof(float));
  } else {
    const hn::Half<Width> half;
    store_blocks(half, hn::LowerHalf(half, blocks), record, offset, lane);
    store_blocks(half, hn::UpperHalf(half, blocks), record, offset, lane + hn::MaxLanes(half));
  }
}

/// Swaps rows and columns within each block.
WITS_INLINE Quad transposed(const Quad& rows) {
  const Floats even_low = hn::InterleaveLower(Tag{}, rows.first.x, rows.first.z);
  const Floats odd_low = hn::InterleaveLower(Tag{}, rows.first.y, rows.last);
  const Floats even_high = hn::InterleaveUpper(Tag{}, rows.first.x, rows.first.z);
  const Floats odd_high = hn::InterleaveUpper(Tag{}, rows.first.y, rows.last);
  return {{hn::InterleaveLower(Tag{}, even_low, odd_low), hn::InterleaveUpper(Tag{}, even_low, odd_low),
           hn::InterleaveLower(Tag{}, even_high, odd_high)},
          hn::InterleaveUpper(Tag{}, even_high, odd_high)};
}

template <class Record>
WITS_INLINE Quad load_quad(Record record, std::size_t offset) {
  return transposed({{load_blocks(Tag{}, record, offset, 0), load_blocks(Tag{}, record, offset, 1),
                      load_blocks(Tag{}, record, offset, 2)},
                     load_blocks(Tag{}, record, offset, 3)});
}

template <class Record>
WITS_INLINE void store_quad(const Quad& quad, Record record, std::size_t offset) {
  const Quad rows = transposed(quad);
  store_blocks(Tag{}, rows.first.x, record, offset, 0);
  store_blocks(Tag{}, rows.first.y, record, offset, 1);
  store_blocks(Tag{}, rows.first.z, record, offset, 2);
  store_blocks(Tag{}, rows.last, record, offset, 3);
}

#endif

/// Whether a word that holds flags rather than a number has exactly `wanted` among the bits of `mask`.
WITS_INLINE Mask has_bits(Floats word, std::uint32_t mask, std::uint32_t wanted) {
#ifdef WITS_PORTABLE_LANES
  return (std::bit_cast<std::uint32_t>(word) & mask) == wanted;
#else
  const hn::RebindToUnsigned<Tag> bits;
  return hn::RebindMask(Tag{},
                        hn::And(hn::BitCast(bits, word), hn::Set(bits, mask)) == hn::Set(bits, wanted));
#endif
}
WITS_INLINE Mask has_bits(Floats word, std::uint32_t wanted) { return has_bits(word, wanted, wanted); }

/// The records of lanes that are neighbours in an array.
template <class T>
WITS_INLINE auto records_from(T* first) {
  return [first](std::size_t lane) { return first + lane; };
}
