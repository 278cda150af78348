#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <wits/core/serialize.hpp>
#include <wits/grid/moving_ai.hpp>

#include "moves.hpp"

namespace wits {
namespace {

using detail::concat;
using detail::quote;
using detail::same_key;

constexpr std::string_view blanks = " \t";

// These return parts of the text they were given, even empty ones, so that an error can point at them.
std::string_view trim_end(std::string_view text) { return text.substr(0, text.find_last_not_of(blanks) + 1); }
std::string_view trim(std::string_view text) {
  return trim_end(text.substr(math::smaller(text.find_first_not_of(blanks), text.size())));
}

std::string_view take_word(std::string_view& line) {
  line = trim(line);
  const std::string_view word = line.substr(0, line.find_first_of(blanks));
  line = trim(line.substr(word.size()));
  return word;
}

std::string_view take_last_word(std::string_view& line) {
  const std::string_view word = line.substr(line.find_last_of(blanks) + 1);
  line = trim_end(line.substr(0, line.size() - word.size()));
  return word;
}

class LineReader {
 public:
  LineReader(std::string_view text, std::string_view file) : text_(text), rest_(text), file_(file) {}

  [[nodiscard]] std::uint32_t line_number() const { return line_number_; }

  /// The next line that is not blank, less the blanks at its end; empty when there is none.
  std::string_view next() {
    while (!rest_.empty()) {
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : math::smaller<std::size_t>(rest_.size(), 1));
      ++line_number_;
      if (!trim_end(line).empty()) return trim_end(line);
    }
    return rest_;
  }

  [[nodiscard]] Error refusal(std::string_view part, std::string cause,
                              ErrorCode code = ErrorCode::syntax) const {
    return {code, place_in_text(text_, static_cast<std::size_t>(part.data() - text_.data()), file_),
            std::move(cause)};
  }

  Result<void> read_whole(std::string_view word, std::string_view what, std::int32_t low, std::int32_t high,
                          std::int32_t& number) const {
    std::string_view digits = word;
    if (const std::size_t end = word.find_last_not_of('0'); end < word.size() && word[end] == '.')
      digits = word.substr(0, end);
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (failure == std::errc{} && end == digits.data() + digits.size() && number >= low && number <= high)
      return {};
    return refusal(word,
                   concat(what, " must be a whole number from ", low, " to ", high, ", not ", quote(word)),
                   ErrorCode::invalid_value);
  }

 private:
  std::string_view text_;
  std::string_view rest_;
  std::string_view file_;
  std::uint32_t line_number_ = 0;
};

struct MapSize {
  std::int32_t width = 0;
  std::int32_t height = 0;
};

Result<void> read_header_line(const LineReader& lines, std::string_view key, std::string_view value,
                              MapSize& size) {
  if (same_key(key, "type")) {
    if (same_key(value, "octile")) return {};
    return lines.refusal(value, concat("the map type must be \"octile\", not ", quote(value)),
                         ErrorCode::unsupported);
  }
  const bool is_width = same_key(key, "width");
  if (!is_width && !same_key(key, "height")) {
    return lines.refusal(key,
                         concat("expected \"type\", \"height\", \"width\" or \"map\", found ", quote(key)),
                         ErrorCode::unknown_key);
  }
  const std::string_view what = is_width ? "the width" : "the height";
  std::int32_t& side = is_width ? size.width : size.height;
  if (side != 0) return lines.refusal(key, concat(what, " is given twice"), ErrorCode::duplicate);
  WITS_TRY(lines.read_whole(value, what, 1, Grid::max_side, side));
  const Result<void> fits = Grid::check_size(math::larger(size.width, 1), math::larger(size.height, 1));
  return fits ? fits : lines.refusal(value, fits.error().cause, fits.error().code);
}

Result<MapSize> read_header(LineReader& lines) {
  MapSize size;
  for (;;) {
    std::string_view value = lines.next();
    const std::string_view key = take_word(value);
    if (key.empty()) return lines.refusal(key, "the file ends before the line \"map\"");
    if (!same_key(key, "map")) {
      WITS_TRY(read_header_line(lines, key, value, size));
      continue;
    }
    if (!value.empty()) return lines.refusal(value, "the rows must start on the line after \"map\"");
    if (size.width != 0 && size.height != 0) return size;
    return lines.refusal(key, concat("the header gives no ", size.width == 0 ? "width" : "height"),
                         ErrorCode::missing_key);
  }
}

Result<void> read_row(const LineReader& lines, std::string_view row, std::size_t width,
                      Vector<float>& costs) {
  for (std::size_t x = 0; x < math::smaller(row.size(), width); ++x) {
    costs.push_back(detail::moving_ai_cost(row[x]));
    if (costs.back() >= 0) continue;
    std::string_view after = row.substr(x);
    detail::take_code_point(after);
    const std::string_view letter = row.substr(x, row.size() - x - after.size());
    return lines.refusal(
        letter, concat("unknown cell ", quote(letter), "; . G S are walkable and @ O T W are blocked"));
  }
  if (row.size() == width) return {};
  return lines.refusal(row.substr(math::smaller(row.size(), width)),
                       concat("this row has ", row.size(), " cells, but the width is ", width));
}

Result<double> read_length(const LineReader& lines, std::string_view word) {
  const Result<double> length = from_json<double>(word);
  if (length && *length >= 0) return *length;
  return lines.refusal(word, concat("the optimal length must be a number, 0 or more, not ", quote(word)),
                       ErrorCode::invalid_value);
}

/// Reads from both ends, because the map's name may hold spaces.
Result<MovingAIProblem> read_problem(const LineReader& lines, std::string_view line) {
  std::string_view rest = line;
  const std::string_view bucket = take_word(rest);
  std::array<std::string_view, 7> words;
  for (std::size_t index = words.size(); index-- > 0;) words[index] = take_last_word(rest);
  if (rest.empty() || rest.find('\t') != std::string_view::npos) {
    return lines.refusal(line,
                         "a problem needs 9 fields: bucket, map, width, height, start x, start y, goal x, "
                         "goal y and optimal length");
  }
  MovingAIProblem problem{.map = std::string(rest), .line = lines.line_number()};
  WITS_TRY(lines.read_whole(bucket, "the bucket", 0, INT32_MAX, problem.bucket));
  WITS_TRY(lines.read_whole(words[0], "the map width", 1, Grid::max_side, problem.map_width));
  WITS_TRY(lines.read_whole(words[1], "the map height", 1, Grid::max_side, problem.map_height));
  WITS_TRY(lines.read_whole(words[2], "start x", 0, Grid::max_side, problem.start.x));
  WITS_TRY(lines.read_whole(words[3], "start y", 0, Grid::max_side, problem.start.y));
  WITS_TRY(lines.read_whole(words[4], "goal x", 0, Grid::max_side, problem.goal.x));
  WITS_TRY(lines.read_whole(words[5], "goal y", 0, Grid::max_side, problem.goal.y));
  const Result<double> length = read_length(lines, words[6]);
  if (!length) return length.error();
  problem.optimal_length = *length;
  return problem;
}

/// Skips the bytes that a BOM and UTF-16 add to ASCII, so that only the start of a file is looked at.
std::string first_word(std::string_view bytes) {
  constexpr std::size_t longest = 8;
  std::string word;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (code == 0 || (word.empty() && (code <= ' ' || code > 127))) continue;
    if (code <= ' ' || word.size() == longest) break;
    word += byte;
  }
  return word;
}

}  // namespace

Result<Grid> read_moving_ai_map(std::string_view bytes, std::string_view file,
                                const GridPlacement& placement) {
  const Result<std::string> text = decode_text(bytes, file);
  if (!text) return text.error();
  LineReader lines(*text, file);
  const Result<MapSize> size = read_header(lines);
  if (!size) return size.error();
  Vector<float> costs;  // It grows with the rows that are really there, whatever the header claims.
  for (std::int32_t y = 0; y < size->height; ++y) {
    const std::string_view row = lines.next();
    if (row.empty())
      return lines.refusal(row, concat("the file ends after ", y, " of the map's ", size->height, " rows"));
    WITS_TRY(read_row(lines, row, static_cast<std::size_t>(size->width), costs));
  }
  if (const std::string_view extra = lines.next(); !extra.empty())
    return lines.refusal(extra, concat("there are more rows than the height, ", size->height));
  return Grid::from_costs(size->width, size->height, costs, placement);
}

Result<Vector<MovingAIProblem>> read_moving_ai_problems(std::string_view bytes, std::string_view file) {
  const Result<std::string> text = decode_text(bytes, file);
  if (!text) return text.error();
  LineReader lines(*text, file);
  std::string_view version = lines.next();
  if (const std::string_view key = take_word(version); !same_key(key, "version"))
    return lines.refusal(
        key, concat("expected \"version 1\", found ", key.empty() ? "an empty file" : quote(key)));
  if (std::int32_t number = 0; !lines.read_whole(version, {}, 1, 1, number))
    return lines.refusal(version, concat("the version must be 1, not ", quote(version)),
                         ErrorCode::unsupported);
  Vector<MovingAIProblem> problems;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    Result<MovingAIProblem> problem = read_problem(lines, line);
    if (!problem) return problem.error();
    problems.push_back(std::move(*problem));
  }
  return problems;
}

bool looks_like_moving_ai_map(std::string_view bytes) {
  const std::string word = first_word(bytes);
  return same_key(word, "type") || same_key(word, "height") || same_key(word, "width");
}

bool looks_like_moving_ai_problems(std::string_view bytes) { return same_key(first_word(bytes), "version"); }

}  // namespace wits
