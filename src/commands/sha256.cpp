// SHA-256, as FIPS 180-4 defines it.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/commands/identity.hpp>

namespace wits {
namespace {

constexpr std::size_t block_size = 64;
using State = std::array<std::uint32_t, 8>;

/// The first 32 bits of the fractions of the square roots of the first 8 primes.
constexpr State initial_state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

/// The same of the cube roots of the first 64.
constexpr std::array<std::uint32_t, 64> round_constants = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

std::uint32_t big_endian_word(const char* bytes) {
  const auto byte = [&](int index) { return std::uint32_t{static_cast<unsigned char>(bytes[index])}; };
  return byte(0) << 24U | byte(1) << 16U | byte(2) << 8U | byte(3);
}

/// The standard shifts its eight words along after each round. Here they stay put and the names move.
template <std::size_t Turn>
WITS_INLINE void mix(State& words, std::uint32_t input) {
  const auto word = [&](std::size_t index) -> std::uint32_t& { return words[(index + 8 - Turn) % 8]; };
  const std::uint32_t a = word(0);
  const std::uint32_t e = word(4);
  const std::uint32_t choice = word(6) ^ (e & (word(5) ^ word(6)));
  const std::uint32_t majority = (a & word(1)) | (word(2) & (a | word(1)));
  const std::uint32_t carried =
      word(7) + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) + choice + input;
  word(3) += carried;
  word(7) = carried + (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + majority;
}

void compress(State& state, const char* block) {
  std::array<std::uint32_t, 64> schedule;
  for (std::size_t index = 0; index < 16; ++index) schedule[index] = big_endian_word(block + 4 * index);
  for (std::size_t index = 16; index < schedule.size(); ++index) {
    const std::uint32_t early = schedule[index - 15];
    const std::uint32_t late = schedule[index - 2];
    schedule[index] = schedule[index - 16] + (std::rotr(early, 7) ^ std::rotr(early, 18) ^ (early >> 3U)) +
                      schedule[index - 7] + (std::rotr(late, 17) ^ std::rotr(late, 19) ^ (late >> 10U));
  }
  State words = state;
  for (std::size_t first = 0; first < schedule.size(); first += 8) {
    [&]<std::size_t... Turn>(std::index_sequence<Turn...>) {
      (mix<Turn>(words, schedule[first + Turn] + round_constants[first + Turn]), ...);
    }(std::make_index_sequence<8>{});
  }
  for (std::size_t index = 0; index < state.size(); ++index) state[index] += words[index];
}

}  // namespace

Name sha256_hex(std::string_view bytes) {
  const std::uint64_t bit_count = std::uint64_t{bytes.size()} * 8;
  State state = initial_state;
  for (; bytes.size() >= block_size; bytes.remove_prefix(block_size)) compress(state, bytes.data());

  std::array<char, 2 * block_size> tail{};
  bytes.copy(tail.data(), bytes.size());
  tail[bytes.size()] = '\x80';
  const std::size_t end = bytes.size() + 1 + sizeof bit_count <= block_size ? block_size : tail.size();
  for (std::size_t index = 0; index < sizeof bit_count; ++index) {
    tail[end - 1 - index] = static_cast<char>(bit_count >> (8 * index));
  }
  for (std::size_t at = 0; at < end; at += block_size) compress(state, tail.data() + at);

  std::array<char, 64> digits{};
  for (std::size_t index = 0; index < digits.size(); ++index) {
    digits[index] = "0123456789abcdef"[(state[index / 8] >> (28 - 4 * (index % 8))) & 15U];
  }
  return std::string_view(digits.data(), digits.size());
}

}  // namespace wits
