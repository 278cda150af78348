#include "obj_text.hpp"

#include <adapters/sniff.hpp>
#include <charconv>

namespace wits {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The statements of the format, and of common extensions, that make no surface.
bool is_passed_over(std::string_view keyword) {
  constexpr std::array<std::string_view, 42> keywords{
      "vn",    "vt",   "g",     "o",        "s",        "usemtl", "mtllib",     "l",         "p",
      "vp",    "vc",   "vw",    "t",        "mg",       "maplib", "usemap",     "cstype",    "deg",
      "bmat",  "step", "curv",  "curv2",    "parm",     "trim",   "hole",       "scrv",      "sp",
      "end",   "con",  "bevel", "c_interp", "d_interp", "lod",    "shadow_obj", "trace_obj", "ctech",
      "stech", "res",  "cdc",   "csh",      "r",        "e"};
  return std::find(keywords.begin(), keywords.end(), keyword) != keywords.end();
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

/// Empty at the end of the line.
std::string_view take_word(std::string_view& line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  std::size_t length = 0;
  while (length < line.size() && !is_blank(line[length])) ++length;
  const std::string_view word = line.substr(0, length);
  line.remove_prefix(length);
  return word;
}

bool take_one_of(std::string_view& text, char first, char second) {
  const bool found = text.starts_with(first) || text.starts_with(second);
  if (found) text.remove_prefix(1);
  return found;
}

std::size_t take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  text.remove_prefix(count);
  return count;
}

bool is_decimal(std::string_view word) {
  take_one_of(word, '+', '-');
  std::size_t digits = take_digits(word);
  if (take_one_of(word, '.', '.')) digits += take_digits(word);
  if (digits == 0 || !take_one_of(word, 'e', 'E')) return digits > 0 && word.empty();
  take_one_of(word, '+', '-');
  const std::size_t exponent_digits = take_digits(word);
  return exponent_digits >= 1 && exponent_digits <= 4 && word.empty();
}

/// The vertex of `v`, `v/vt`, `v//vn` or `v/vt/vn`.
std::optional<std::int64_t> vertex_of(std::string_view corner) {
  if (corner.starts_with('+') && !corner.starts_with("+-")) corner.remove_prefix(1);
  std::int64_t index = 0;
  const auto [end, failure] = std::from_chars(corner.data(), corner.data() + corner.size(), index);
  corner.remove_prefix(static_cast<std::size_t>(end - corner.data()));
  for (int part = 0; part < 2 && take_one_of(corner, '/', '/'); ++part) {
    take_one_of(corner, '+', '-');
    take_digits(corner);
  }
  if (failure != std::errc{} || !corner.empty()) return std::nullopt;
  return index;
}

/// Comments and names come in any code page, and none of them is used.
Result<std::string> decode(std::string_view bytes, std::string_view file) {
  Result<std::string> text = decode_text(bytes, file);
  if (text || bytes.find('\0') != npos) return text;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string ascii(bytes);
  std::replace_if(
      ascii.begin(), ascii.end(), [](char byte) { return static_cast<unsigned char>(byte) > 127; }, '?');
  return ascii;
}

/// Blanks out comments and the Ctrl-Z of old editors, and joins a line that ends in `\` to the next.
void blank_out_extras(std::string& text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    // Old Windows exporters write infinity as 1.#INF, which must not be read as 1.
    if (text[at] == '#' && (at == 0 || text[at - 1] != '.')) {
      for (; at < text.size() && !ends_line(text[at]); ++at) text[at] = ' ';
    } else if (text[at] == '\x1A') {
      text[at] = ' ';
    } else if (text[at] == '\\') {
      const std::size_t end = text.find_first_not_of(" \t", at + 1);
      if (end == npos || !ends_line(text[end])) continue;
      const std::size_t length = end - at + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
      text.replace(at, length, length, ' ');
    }
  }
}

}  // namespace

namespace detail {

Result<ObjText> ObjText::check(std::string_view bytes, std::string_view file, const ObjOptions& options) {
  const SourcePlace start = place_in_text({}, 0, file);
  if (looks_like_gltf(bytes))
    return Error(ErrorCode::unsupported, start,
                 "this is glTF, which is not supported; export the level as OBJ");
  if (bytes.size() > options.max_bytes) {
    return Error(ErrorCode::limit_exceeded, start,
                 concat("the file has ", bytes.size(), " bytes; max_bytes is ", options.max_bytes));
  }
  Result<std::string> text = decode(bytes, file);
  if (text ? text->find('\0') != npos : bytes.find(std::string_view("\0\0\0", 3), 4) != npos)
    return Error(ErrorCode::unsupported, start, "this is a binary file, but Wavefront OBJ is text");
  if (!text) return text.error();
  ObjText checked;
  checked.file_ = file;
  checked.text_ = std::move(*text);
  checked.statements_ = checked.text_;
  blank_out_extras(checked.statements_);
  WITS_TRY(checked.check_statements(options));
  if (checked.triangle_count_ == 0) return Error(ErrorCode::invalid_value, start, "the file has no faces");
  return checked;
}

Error ObjText::refusal(std::string_view word, std::string cause, ErrorCode code) const {
  return {code, place_in_text(text_, static_cast<std::size_t>(word.data() - statements_.data()), file_),
          std::move(cause)};
}

Error ObjText::refusal_before(std::size_t offset, std::string cause, ErrorCode code) const {
  const std::string_view text = statements_;
  const std::size_t start = text.find_last_of("\r\n", text.find_last_not_of("\r\n", offset - 1)) + 1;
  return refusal(text.substr(text.find_first_not_of(" \t", start)), std::move(cause), code);
}

Result<void> ObjText::check_statements(const ObjOptions& options) {
  const std::string_view text = statements_;
  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && !ends_line(text[end])) ++end;
    std::string_view rest = text.substr(start, end - start);
    const std::string_view keyword = take_word(rest);
    if (keyword == "v") {
      WITS_TRY(check_vertex(keyword, rest));
    } else if (keyword == "f") {
      WITS_TRY(check_face(keyword, rest));
    } else if (keyword.empty() || is_passed_over(keyword)) {
      std::fill_n(statements_.data() + start, end - start, ' ');
    } else if (keyword == "surf") {
      return refusal(keyword, "free-form surfaces are not supported; export them as polygons",
                     ErrorCode::unsupported);
    } else {
      return refusal(keyword,
                     concat("expected an OBJ statement such as \"v\" or \"f\", found ", quote(keyword)));
    }
    if (vertex_count_ > options.max_vertices)
      return refusal(keyword, concat("there are more vertices than max_vertices, ", options.max_vertices),
                     ErrorCode::limit_exceeded);
    if (triangle_count_ > options.max_triangles)
      return refusal(keyword, concat("there are more triangles than max_triangles, ", options.max_triangles),
                     ErrorCode::limit_exceeded);
  }
  if (std::cmp_less_equal(highest_index_, vertex_count_)) return {};
  return refusal(text.substr(highest_index_at_),
                 concat("there is no vertex ", highest_index_, "; the file has ", vertex_count_),
                 ErrorCode::invalid_value);
}

Result<void> ObjText::check_vertex(std::string_view keyword, std::string_view rest) {
  std::size_t count = 0;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++count) {
    if (is_decimal(word)) continue;
    return refusal(
        word, concat("expected a number, found ", quote(word),
                     word.find(',') != npos ? "; OBJ has decimal points, and spaces between numbers" : ""));
  }
  // A weight or a colour may follow the position. Two more numbers are neither.
  if (count < 3 || count == 5)
    return refusal(keyword, concat("a vertex needs 3 numbers, but this has ", count));
  ++vertex_count_;
  return {};
}

Result<void> ObjText::check_face(std::string_view keyword, std::string_view rest) {
  std::size_t count = 0;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++count) {
    const std::optional<std::int64_t> index = vertex_of(word);
    if (!index) return refusal(word, concat("expected a corner such as 7 or 7/2/3, found ", quote(word)));
    if (*index == 0)
      return refusal(word, "there is no vertex 0; they count from 1", ErrorCode::invalid_value);
    if (*index < -static_cast<std::int64_t>(vertex_count_)) {
      return refusal(
          word, concat("there is no vertex ", *index, "; only ", vertex_count_, " come before this face"),
          ErrorCode::invalid_value);
    }
    if (*index <= highest_index_) continue;
    highest_index_ = *index;
    highest_index_at_ = static_cast<std::size_t>(word.data() - statements_.data());
  }
  if (count < 3) return refusal(keyword, concat("a face needs at least 3 corners, but this has ", count));
  triangle_count_ += count - 2;
  return {};
}

}  // namespace detail

bool looks_like_obj(std::string_view bytes) {
  constexpr std::size_t longest_prologue = 1U << 16U;
  std::string text = detail::ascii_start(bytes, longest_prologue);
  blank_out_extras(text);
  std::replace_if(text.begin(), text.end(), ends_line, ' ');
  std::string_view rest = text;
  const std::string_view keyword = take_word(rest);
  return keyword == "v" || keyword == "f" || is_passed_over(keyword);
}

bool looks_like_gltf(std::string_view bytes) {
  if (bytes.starts_with("glTF")) return true;
  return detail::ascii_start(bytes, 1) == "{" &&
         detail::has_outer_key(detail::ascii_start(bytes, bytes.size()),
                               {"asset", "accessors", "bufferViews"});
}

}  // namespace wits
