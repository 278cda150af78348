// Which names are near misses of each other, and how to find them among many.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/detail/name_book.hpp>

namespace wits {
namespace {

using Letters = std::u32string_view;

constexpr std::size_t longest_with_one_slip = 96;
constexpr std::size_t longest_with_two_slips = 32;
constexpr std::size_t shortest_with_two_slips = 7;

/// Words that games use side by side, though each is a letter or two from another. None is another
/// with a letter doubled, which is too common a slip.
constexpr std::string_view everyday_words =
    " ant ape army arms aunt back bait ball band bank bar barn bark base bass bat bath beach bead beam"
    " bean bear beast beat bed bee beef beer beet bell belt bench berry bird bite black blast block blood"
    " bloom blow blue boar board boat bold bolt bomb bone book boom boot boss bow bowl brain brass bread"
    " break breed brick brood brook broom brown brush buck bug bull bunk burn bush cage cake calf call"
    " camp cape car card carp cart castle cat catch cattle cave chain chair chant charm chat cheer chest"
    " chick city clam clan clang clank clap clash claw click clink clock clover coal coast coat cod coin"
    " cold colt cook coop cord core corn cove cover cow crab crack craft crane crash crate crawl creak"
    " cream creek creep crew croak crop crow crowd crown crush cub cult dark dart dawn dead deck deer"
    " demon desert dock doe dog doom door dove dragon drain drake drink drip drone drop duck dune dusk"
    " dust east eel elf elk fair fairy fall fang farm fawn fear feast feed fern ferry field fiend fight"
    " fire fish flag flame flash flea flee fleet flesh flight flock flood floor flour flower fly foal foe"
    " fog food fool foot ford forge fork fort fowl fox friend frog gang gate ghost giant glass gnat gnome"
    " goal goat gold goose grain grape grass grate grave gray greed green groan grove growl guard guild"
    " gull hail hall hare hatch hawk hay head heal health heart hearth heat hen herb herd hero heron hide"
    " hill hive hog hold hole home honey hoot horde horn horse host hound house howl hunt hunted hunter"
    " hurt hut ice inn keep king knight lair lake lamb lamp land lane lark lava lead leaf leap light lion"
    " lizard loot lord louse mace mage male mare market marsh mast master mate meal meat melee mice milk"
    " mill mind mine miner mink mint mist moat mobster mole money monk monkey monster moon moor moose moss"
    " moth mound mount mouse mud mule nest night oak oat ogre orc orca ore owl pack park path peak pear"
    " pen pet pier pig pike pillager pine pit plain plane plant pond pony pool port post pray prey prince"
    " princess pup rage raid raider rail rain ram ramp ranger rat raven reaper reaver red reef rest rice"
    " rider ring river road roar rock roof rook room roost root rope rose rover sage sail salt sand scout"
    " scream sea seal seat seed seer settler shade shark shed sheep shell ship shop shore short shot"
    " shout skin skink skunk slam slave sleep slime slug smell snack snail snake snap snare snarl snore"
    " snort snork song soul speak spear spell spider splash spring sprint sprite squad squeak squeal squid"
    " stable stack staff stag stair stalk stall star steam steed steel steer step stoat stomp stone stop"
    " store stork storm stove straw stream street swamp swan swarm sword table tank tent thread threat"
    " thud thug tide tiger toad tomb tower town trader trail train traitor trap tree troll troop tribe"
    " village villager wade wagon wail wake walk wall wander war ward warden warren wasp watch water wave"
    " wealth weed well west whale wheat wheel whine white wight wild wind wine wing witch wizard wolf wood"
    " wool work worker worm wyrm yard yell yelp ";

/// For ASCII, Latin-1, Greek and Cyrillic.
char32_t small_letter(char32_t point) {
  const bool is_capital = (point >= 'A' && point <= 'Z') || (point >= 0xC0 && point <= 0xDE) ||
                          (point >= 0x391 && point <= 0x3A9) || (point >= 0x410 && point <= 0x42F);
  if (is_capital) return point + 0x20;
  return point >= 0x400 && point <= 0x40F ? point + 0x50 : point;
}

std::uint64_t mixed_in(std::uint64_t hash, char32_t point) { return (hash ^ point) * 0x100000001B3U; }

/// A name as its letters, in lower case, and its marks: the digits, symbols and ideographs that tell siblings
/// apart however alike their letters are.
class Spelling {
 public:
  explicit Spelling(std::string_view name) {
    bool starts_word = true;
    bool was_small = false;
    bool was_digit = false;
    while (!name.empty()) {
      const char32_t point = detail::take_code_point(name);
      const char32_t small = small_letter(point);
      const bool is_digit = point >= '0' && point <= '9';
      const bool is_letter = (small >= 'a' && small <= 'z') || (small >= 0xC0 && small < 0x2000);
      if (is_digit && !was_digit) marks_ = mixed_in(marks_, ' ');
      if (is_letter && size_ < letters_.size()) {
        starts_word_[size_] = starts_word || (was_small && small != point);
        letters_[size_++] = small;
      } else if (Letters(U" _-.").find(point) == Letters::npos) {
        marks_ = mixed_in(marks_, small);
      }
      starts_word = !is_letter;
      was_small = small == point;
      was_digit = is_digit;
    }
    starts_word_[size_] = true;
  }

  [[nodiscard]] Letters letters() const { return {letters_.data(), size_}; }
  [[nodiscard]] std::uint64_t marks() const { return marks_; }
  /// True at the end too.
  [[nodiscard]] bool starts_word(std::size_t at) const { return starts_word_[at]; }

  /// Two names that are near misses have one of these hashes in common.
  void for_each_shortening(detail::NameKind kind, FunctionRef<void(std::uint64_t)> visit) const {
    const bool takes_two = size_ >= shortest_with_two_slips && size_ <= longest_with_two_slips;
    shorten(mixed_in(marks_, static_cast<char32_t>(kind)), letters(), takes_two ? 2 : 1, visit);
  }

 private:
  static void shorten(std::uint64_t hash, Letters rest, int left_out,
                      FunctionRef<void(std::uint64_t)> visit) {
    for (std::size_t at = 0; at < rest.size(); ++at) {
      if (left_out > 0 && (at == 0 || rest[at] != rest[at - 1]))
        shorten(hash, rest.substr(at + 1), left_out - 1, visit);
      hash = mixed_in(hash, rest[at]);
    }
    visit(hash);
  }

  std::array<char32_t, longest_with_one_slip> letters_{};
  std::array<bool, longest_with_one_slip + 1> starts_word_{};
  std::size_t size_ = 0;
  std::uint64_t marks_ = 0xCBF29CE484222325U;
};

template <class Text>
std::size_t shared_start(Text a, Text b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

/// What is left of each without the whole words that both start with and end with.
std::pair<Letters, Letters> differing_words(const Spelling& one, const Spelling& two) {
  const Letters a = one.letters();
  const Letters b = two.letters();
  std::size_t start = shared_start(a, b);
  while (start > 0 && !(one.starts_word(start) && two.starts_word(start))) --start;
  std::size_t end = 0;
  for (std::size_t back = 1; back + start <= (std::min)(a.size(), b.size()); ++back) {
    if (a[a.size() - back] != b[b.size() - back]) break;
    if (one.starts_word(a.size() - back) && two.starts_word(b.size() - back)) end = back;
  }
  return {a.substr(start, a.size() - start - end), b.substr(start, b.size() - start - end)};
}

template <class Text>
bool starts_swapped(Text a, Text b) {
  return a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
}

/// A slip adds, drops or changes a letter, or swaps two neighbours.
template <class Text>
bool is_within_slips(Text a, Text b, std::size_t slips) {
  const std::size_t same = shared_start(a, b);
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return a.size() + b.size() <= slips;
  if (slips-- == 0) return false;
  return is_within_slips(a.substr(1), b, slips) || is_within_slips(a, b.substr(1), slips) ||
         is_within_slips(a.substr(1), b.substr(1), slips) ||
         (starts_swapped(a, b) && is_within_slips(a.substr(2), b.substr(2), slips));
}

bool is_listed_word(Letters word) {
  std::array<char, 16> text{' '};
  if (word.size() + 2 > text.size()) return false;
  std::ranges::transform(word, text.begin() + 1,
                         [](char32_t letter) { return letter < 0x80 ? static_cast<char>(letter) : '?'; });
  text[word.size() + 1] = ' ';
  return everyday_words.find(std::string_view(text.data(), word.size() + 2)) != std::string_view::npos;
}

bool is_everyday_word(Letters word) {
  if (word.find_first_not_of(U"ivx") == Letters::npos) return true;  // a Roman numeral
  return is_listed_word(word) || (word.ends_with('s') && is_listed_word(word.substr(0, word.size() - 1)));
}

/// `shorter` is not the longer of the two, and they differ. They may be `part` of longer names.
bool are_words_near(Letters shorter, Letters longer, bool is_part, bool may_take_two) {
  if (shorter.size() < 3) return false;
  if (longer.size() == shorter.size() + 1 && longer.starts_with(shorter) && longer.ends_with('s'))
    return true;
  const std::size_t same = shared_start(shorter, longer);
  const bool is_swap =
      shorter.size() == longer.size() && starts_swapped(shorter.substr(same), longer.substr(same));
  bool is_near = false;
  if (is_within_slips(shorter, longer, 1)) {
    is_near = is_swap || longer.size() > 4 ||
              (longer.size() == 4 && (same > 0 || is_part || longer[0] == longer[1]));
  } else if (may_take_two && same > 0 && shorter.size() >= shortest_with_two_slips - 1 &&
             longer.size() >= shortest_with_two_slips) {
    is_near = is_within_slips(shorter, longer, 2);
  }
  return is_near && !(is_everyday_word(shorter) && is_everyday_word(longer));
}

}  // namespace

bool is_near_miss(std::string_view a, std::string_view b) {
  if (a == b) return false;
  const Spelling one(a);
  const Spelling two(b);
  if (one.marks() != two.marks()) return false;
  if (one.letters() == two.letters()) return true;
  auto [shorter, longer] = differing_words(one, two);
  if (shorter.size() > longer.size()) std::swap(shorter, longer);
  const std::size_t size = (std::max)(one.letters().size(), two.letters().size());
  return are_words_near(shorter, longer, longer.size() < size, size <= longest_with_two_slips);
}

namespace detail {

std::uint32_t NearNames::add(NameKind kind, const Name& name) {
  const auto [at, is_new] = numbers_.try_emplace({kind, name}, static_cast<std::uint32_t>(names_.size()));
  const std::uint32_t number = at->second;
  if (!is_new) return number;
  names_.emplace_back(kind, name);
  Spelling(name).for_each_shortening(kind, [&](std::uint64_t hash) { shortened_.emplace(hash, number); });
  return number;
}

std::optional<std::uint32_t> NearNames::find(NameKind kind, const Name& name) const {
  const auto at = numbers_.find(std::pair(kind, name));
  return at != numbers_.end() ? std::optional(at->second) : std::nullopt;
}

std::optional<std::uint32_t> NearNames::find_near(NameKind kind, std::string_view name,
                                                  FunctionRef<bool(std::uint32_t)> counts) const {
  // The slips between them as they are typed, then the longer, of which they are a smaller part, and then the
  // number.
  using Rank = std::tuple<std::size_t, std::ptrdiff_t, std::uint32_t>;
  std::optional<Rank> nearest;
  Spelling(name).for_each_shortening(kind, [&](std::uint64_t hash) {
    for (auto [at, end] = shortened_.equal_range(hash); at != end; ++at) {
      const auto& [known_kind, known] = names_[at->second];
      if (known_kind != kind || !counts(at->second) || !is_near_miss(name, known)) continue;
      std::size_t slips = 1;
      while (slips < 3 && !is_within_slips(name, known.view(), slips)) ++slips;
      const Rank found{slips, -std::ssize(known.view()), at->second};
      nearest = (std::min)(found, nearest.value_or(found));
    }
  });
  return nearest ? std::optional(std::get<2>(*nearest)) : std::nullopt;
}

}  // namespace detail
}  // namespace wits
