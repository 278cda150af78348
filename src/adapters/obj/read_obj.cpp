#include <adapters/files/decimal.hpp>
#include <adapters/files/document.hpp>
#include <adapters/sniff.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <wits/adapters/obj.hpp>

#include "triangulate.hpp"

namespace wits {
namespace {

using detail::concat;
using detail::quote;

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

void take_digits(std::string_view& text) {
  while (!text.empty() && text[0] >= '0' && text[0] <= '9') text.remove_prefix(1);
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

class ObjReader {
 public:
  ObjReader(std::string text, std::string_view file, const ObjOptions& options)
      : text_(std::move(text)), statements_(text_), file_(file), options_(options) {
    blank_out_extras(statements_);
  }

  Result<TriangleMesh> read() {
    const std::string_view text = statements_;
    for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
      while (end < text.size() && !ends_line(text[end])) ++end;
      WITS_TRY(read_statement(text.substr(start, end - start)));
    }
    if (faces_.empty())
      return Error(ErrorCode::invalid_value, place_in_text({}, 0, file_), "the file has no faces");
    if (std::cmp_greater(highest_index_, mesh_.vertices.size())) {
      return refusal(highest_corner_,
                     concat("there is no vertex ", highest_index_, "; the file has ", mesh_.vertices.size()),
                     ErrorCode::invalid_value);
    }
    WITS_TRY(split_faces());
    return std::move(mesh_);
  }

 private:
  struct Face {
    std::uint32_t corner_count;
    std::uint32_t offset;  ///< in the text
  };

  [[nodiscard]] std::size_t offset_of(std::string_view word) const {
    return static_cast<std::size_t>(word.data() - statements_.data());
  }

  [[nodiscard]] Error refusal(std::string_view word, std::string cause,
                              ErrorCode code = ErrorCode::syntax) const {
    return {code, place_in_text(text_, offset_of(word), file_), std::move(cause)};
  }

  Result<void> read_statement(std::string_view rest) {
    const std::string_view keyword = take_word(rest);
    if (keyword == "v") return read_vertex(keyword, rest);
    if (keyword == "f") return read_face(keyword, rest);
    if (keyword.empty() || is_passed_over(keyword)) return {};
    if (keyword == "surf")
      return refusal(keyword, "free-form surfaces are not supported; export them as polygons",
                     ErrorCode::unsupported);
    return refusal(keyword,
                   concat("expected an OBJ statement such as \"v\" or \"f\", found ", quote(keyword)));
  }

  Result<void> read_vertex(std::string_view keyword, std::string_view rest) {
    std::array<double, 3> units{};
    std::size_t count = 0;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++count) {
      const std::optional<double> number = detail::read_decimal(word);
      if (!number) {
        return refusal(
            word,
            concat("expected a number, found ", quote(word),
                   word.find(',') != npos ? "; OBJ has decimal points, and spaces between numbers" : ""));
      }
      if (count < units.size()) units[count] = *number;
    }
    // A weight or a colour may follow the position. Two more numbers are neither.
    if (count < 3 || count == 5)
      return refusal(keyword, concat("a vertex needs 3 numbers, but this has ", count));
    if (mesh_.vertices.size() == options_.max_vertices)
      return refusal(keyword, concat("there are more vertices than max_vertices, ", options_.max_vertices),
                     ErrorCode::limit_exceeded);
    if (options_.up == ObjUpAxis::z) std::swap(units[1], units[2]);
    for (double& coordinate : units) {
      if (std::abs(coordinate * options_.scale) > world_extent)
        return refusal(keyword, "this vertex lies past the edge of the world, 1e9 m out",
                       ErrorCode::invalid_value);
      // Exporters print floats, so the float comes first and then the scale.
      coordinate = static_cast<float>(coordinate) * options_.scale;
    }
    mesh_.vertices.push_back({units[0], units[1], units[2]});
    return {};
  }

  Result<void> read_face(std::string_view keyword, std::string_view rest) {
    const auto count_so_far = static_cast<std::int64_t>(mesh_.vertices.size());
    std::uint32_t count = 0;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++count) {
      const std::optional<std::int64_t> index = vertex_of(word);
      if (!index) return refusal(word, concat("expected a corner such as 7 or 7/2/3, found ", quote(word)));
      if (*index == 0)
        return refusal(word, "there is no vertex 0; they count from 1", ErrorCode::invalid_value);
      if (*index < -count_so_far) {
        return refusal(
            word, concat("there is no vertex ", *index, "; only ", count_so_far, " come before this face"),
            ErrorCode::invalid_value);
      }
      if (count >= 2 && ++triangle_count_ > options_.max_triangles)
        return refusal(keyword,
                       concat("there are more triangles than max_triangles, ", options_.max_triangles),
                       ErrorCode::limit_exceeded);
      corners_.push_back(static_cast<std::uint32_t>(*index > 0 ? *index - 1 : count_so_far + *index));
      if (*index <= highest_index_) continue;
      highest_index_ = *index;
      highest_corner_ = word;
    }
    if (count < 3) return refusal(keyword, concat("a face needs at least 3 corners, but this has ", count));
    faces_.push_back({count, static_cast<std::uint32_t>(offset_of(keyword))});
    return {};
  }

  Result<void> split_faces() {
    mesh_.triangles.reserve(triangle_count_);
    detail::Triangulator triangulator;
    std::span<const std::uint32_t> left = corners_;
    for (const Face& face : faces_) {
      if (!triangulator.add(left.first(face.corner_count), mesh_)) {
        return refusal(std::string_view(statements_).substr(face.offset),
                       "the concave faces have too many corners; export them as triangles",
                       ErrorCode::limit_exceeded);
      }
      left = left.subspan(face.corner_count);
    }
    // Swapping two axes is a mirror image, which turns every face over.
    if (options_.up == ObjUpAxis::z) {
      for (auto& triangle : mesh_.triangles) std::swap(triangle[1], triangle[2]);
    }
    return {};
  }

  std::string text_;
  std::string statements_;  ///< the text without its comments, at the same offsets
  std::string_view file_;
  const ObjOptions& options_;
  TriangleMesh mesh_;
  Vector<std::uint32_t> corners_;
  Vector<Face> faces_;
  std::size_t triangle_count_ = 0;
  /// A face may come before its vertices, so the highest index is checked last.
  std::int64_t highest_index_ = 0;
  std::string_view highest_corner_;
};

}  // namespace

Result<TriangleMesh> read_obj(std::string_view bytes, std::string_view file, const ObjOptions& options) {
  WITS_TRY(validate(options));
  const SourcePlace start = place_in_text({}, 0, file);
  if (looks_like_gltf(bytes))
    return Error(ErrorCode::unsupported, start, "this is glTF, which read_gltf reads");
  WITS_TRY(detail::check_size(bytes, file, options.max_bytes));
  Result<std::string> text = decode(bytes, file);
  if (text ? text->find('\0') != npos : bytes.find(std::string_view("\0\0\0", 3), 4) != npos)
    return Error(ErrorCode::unsupported, start, "this is a binary file, but Wavefront OBJ is text");
  WITS_TRY(text);
  return ObjReader(std::move(*text), file, options).read();
}

bool looks_like_obj(std::string_view bytes) {
  constexpr std::size_t longest_prologue = 1U << 16U;
  std::string text = detail::ascii_start(bytes, longest_prologue);
  blank_out_extras(text);
  std::replace_if(text.begin(), text.end(), ends_line, ' ');
  std::string_view rest = text;
  const std::string_view keyword = take_word(rest);
  return keyword == "v" || keyword == "f" || is_passed_over(keyword);
}

}  // namespace wits
