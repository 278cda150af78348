#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/text.hpp>

namespace wits {

/// What a creature's model should play. Later versions may add more, so give a `switch` a default.
enum class Animation : std::uint8_t { idle, walk, run, eat, drink, rest, alert, sniff, attack };

constexpr std::array<std::string_view, 9> enum_names(Animation /*animation*/) {
  return {"idle", "walk", "run", "eat", "drink", "rest", "alert", "sniff", "attack"};
}

struct ClipChoice {
  std::size_t index = 0;  ///< into the model's clips
  float speed = 1;        ///< of playback
};

namespace detail::clips {

struct ClipWord {
  Animation animation;
  std::string_view word;
  float speed = 1;
};

// Each animation's best word comes first.
inline constexpr ClipWord clip_words[] = {
    {Animation::idle, "idle"},     {Animation::walk, "walkslow"},   {Animation::walk, "walk"},
    {Animation::walk, "trot"},     {Animation::walk, "jump", 0.7F}, {Animation::walk, "run"},
    {Animation::run, "run"},       {Animation::run, "gallop"},      {Animation::run, "jump"},
    {Animation::run, "walk"},      {Animation::eat, "eat"},         {Animation::eat, "graze"},
    {Animation::drink, "drink"},   {Animation::drink, "eat"},       {Animation::rest, "sleep"},
    {Animation::rest, "rest"},     {Animation::rest, "lie"},        {Animation::rest, "sit"},
    {Animation::attack, "attack"}, {Animation::attack, "bite"},     {Animation::attack, "headbutt"},
    {Animation::attack, "kick"},   {Animation::alert, "alert"},     {Animation::alert, "tailwag"},
    {Animation::alert, "look"},    {Animation::sniff, "sniff"},     {Animation::sniff, "smell"}};

inline bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
inline bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }

/// Whether `text` starts with `word`, but for letter case and separators.
inline bool spells(std::string_view text, std::string_view word) {
  for (const char letter : text) {
    if (word.empty()) break;
    if (letter == '_' || letter == '-' || letter == ' ') continue;
    if ((is_upper(letter) ? letter - 'A' + 'a' : letter) != word.front()) return false;
    word.remove_prefix(1);
  }
  return word.empty();
}

/// A match must start a word, so that "Eating" is for eating but "Death" is not.
inline bool has_word(std::string_view clip, std::string_view word) {
  for (std::size_t at = 0; at < clip.size(); ++at) {
    const bool follows_letter = at > 0 && (is_lower(clip[at - 1]) || is_upper(clip[at - 1]));
    const bool starts_word = !follows_letter || (is_upper(clip[at]) && is_lower(clip[at - 1]));
    if (starts_word && spells(clip.substr(at), word)) return true;
  }
  return false;
}

inline std::string_view without_rig(std::string_view clip) { return clip.substr(clip.rfind('|') + 1); }

/// The shortest match is the plainest: "Idle" before "Idle_HitReact".
inline std::optional<std::size_t> plainest_with(std::span<const std::string_view> clips,
                                                std::string_view word) {
  std::optional<std::size_t> best;
  for (std::size_t index = 0; index < clips.size(); ++index) {
    const std::string_view clip = without_rig(clips[index]);
    if (has_word(clip, word) && (!best || clip.size() < without_rig(clips[*best]).size())) best = index;
  }
  return best;
}

}  // namespace detail::clips

/// The best of a model's clips for an animation, whatever their letter case: one of exactly that name, then
/// one with a fitting word after its last `|`, and then the same for idle. Empty if not even that is there.
inline std::optional<ClipChoice> clip_for(Animation animation, std::span<const std::string_view> clips) {
  const auto names = enum_names(animation);
  if (const auto place = static_cast<std::size_t>(animation); place < names.size()) {
    for (std::size_t index = 0; index < clips.size(); ++index) {
      if (detail::same_key(clips[index], names[place])) return ClipChoice{index};
    }
  }
  for (const auto& candidate : detail::clips::clip_words) {
    if (candidate.animation != animation) continue;
    if (const std::optional<std::size_t> index = detail::clips::plainest_with(clips, candidate.word))
      return ClipChoice{*index, candidate.speed};
  }
  return animation != Animation::idle ? clip_for(Animation::idle, clips) : std::nullopt;
}

}  // namespace wits
