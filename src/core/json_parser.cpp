// nlohmann does the parsing. This adds what it lacks: the place of each value, trailing commas, a limit
// on depth, and the refusal of repeated keys.
#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

#include "fold.hpp"
#include "origin_marks.hpp"
#include "text_cursor.hpp"

namespace wits {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_space(char byte) { return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r'; }

bool is_bracket(char byte) { return byte == '[' || byte == ']' || byte == '{' || byte == '}'; }
bool ends_word(char byte) { return byte == ',' || byte == ']' || byte == '}' || is_space(byte); }

/// The offset just past the string that opens at `quote`.
std::size_t end_of_string(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

/// Overwrites comments and trailing commas with spaces, so that every offset stays as it was. Returns
/// the offset of a comment that never ends, if there is one.
std::size_t blank_out_extensions(std::string& text) {
  std::size_t open_comma = npos;
  char previous = '[';
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    std::size_t next = at + 1;
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      const bool is_block = rest[1] == '*';
      const std::size_t close = is_block ? rest.find("*/", 2) : rest.find_first_of("\r\n");
      if (is_block && close == npos) return at;
      const std::size_t length = is_block ? close + 2 : std::min(close, rest.size());
      text.replace(at, length, length, ' ');
      next = at + length;
    } else if (!is_space(rest[0])) {
      if ((rest[0] == ']' || rest[0] == '}') && open_comma != npos) text[open_comma] = ' ';
      open_comma = rest[0] == ',' && previous != '[' && previous != '{' ? at : npos;
      previous = rest[0];
      if (rest[0] == '"') next = end_of_string(text, at);
    }
    at = next;
  }
  return npos;
}

void read_origin(std::string_view gap, Value& value) {
  const std::size_t mark = gap.find(detail::origin_mark);
  if (mark == npos) return;
  const char* const end = gap.data() + gap.size();
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  const char* const colon = std::from_chars(gap.data() + mark + detail::origin_mark.size(), end, line).ptr;
  if (colon != end) std::from_chars(colon + 1, end, column);
  value.set_origin(line, column);
}

/// Receives nlohmann's events, one for each token that is a value, key or bracket, and steps through
/// the text beside them to learn where each is.
class TreeBuilder {
 public:
  using Json = nlohmann::json;

  TreeBuilder(std::string_view original, std::string_view parsed, const ParseOptions& options, bool folds)
      : original_(original),
        parsed_(parsed),
        options_(options),
        cursor_(original),
        has_origins_(original.starts_with(detail::origins_header)),
        folds_(folds),
        is_one_plain_line_(TextCursor::is_one_plain_line(original)) {}

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(Json::number_float_t value, const Json::string_t& /*digits*/) { return add(value); }
  bool string(const Json::string_t& value) { return add(value); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*count*/) { return open(Value::object()); }
  bool start_array(std::size_t /*count*/) { return open(Value::array()); }
  bool end_object() { return has_no_repeated_key() && close(); }
  bool end_array() { return close(); }

  bool key(const Json::string_t& name) {
    take_token();
    keys_.push_back({name, detail::hash_of_key(name)});
    if (is_packing()) packer_.add_key(name, keys_.back().hash);
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string& token, const Json::exception& failure) {
    // nlohmann's text starts with its own code and position, and repeats the token unescaped.
    std::string cause = failure.what();
    if (const std::size_t dash = cause.find(" - "); dash != npos) {
      cause.erase(0, dash + 3);
    } else {
      cause.erase(0, cause.find("] ") + 2);
    }
    const std::string echo = "; last read: '" + token + "'";
    if (const std::size_t at = cause.find(echo); at != npos) cause.erase(at, echo.size());
    std::size_t offset = std::min(bytes_read - 1, parsed_.size());
    const std::size_t unread = parsed_.find_first_not_of(" \t\r\n,:", offset_);
    if (unread < offset && !cause.starts_with("invalid string")) offset = unread;
    if (is_decimal_comma(offset_)) {
      offset = offset_;
      cause = "a comma ends the number here; write a decimal point";
    } else if (cause.starts_with("invalid literal")) {
      // A word such as 3f was taken for a number before its letter was met.
      if (offset > 0 && offset <= offset_) offset = parsed_.find_last_of(" \t\r\n,:[]{}\"", offset - 1) + 1;
      const std::string_view rest = parsed_.substr(offset);
      cause = "unexpected " + detail::quote(rest.substr(0, rest.find_first_of(" \t\r\n,:]}", 1))) +
              "; JSON has double-quoted text, numbers, true, false and null";
    }
    if (options_.file.ends_with(".yaml") || options_.file.ends_with(".yml"))
      cause += "; YAML is read by yaml_as_json, of the yaml adapter";
    return refuse(ErrorCode::syntax, place_in_text(original_, offset, options_.file), cause.substr(0, 300));
  }

  Result<Value> result() {
    if (!outcome_) return outcome_.error();
    return std::move(root_);
  }

 private:
  struct Open {
    Value container;
    std::uint32_t children = 0;
  };
  /// Of an object that is open, with the place of its value.
  struct Key {
    Name name;
    std::uint64_t hash = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
  };

  [[nodiscard]] bool is_packing() const { return open_.size() > fold_depth_; }

  [[nodiscard]] bool is_decimal_comma(std::size_t at) const {
    const auto is_digit = [&](std::size_t place) {
      return place < parsed_.size() && parsed_[place] >= '0' && parsed_[place] <= '9';
    };
    const bool is_in_object = !open_.empty() && open_.back().container.is_object();
    return is_in_object && is_digit(at - 1) && is_digit(at + 1) && parsed_[at] == ',';
  }

  void take_token() {
    while (is_space(parsed_[offset_]) || parsed_[offset_] == ',' || parsed_[offset_] == ':') ++offset_;
    is_one_plain_line_ ? cursor_.skip_to(offset_) : cursor_.advance_to(offset_);
    if (parsed_[offset_] == '"') {
      offset_ = end_of_string(parsed_, offset_);
    } else if (is_bracket(parsed_[offset_])) {
      ++offset_;
    } else {
      while (offset_ < parsed_.size() && !ends_word(parsed_[offset_])) ++offset_;
    }
  }

  void place(Value& value) {
    const std::size_t gap = offset_;
    take_token();
    value.set_origin(cursor_.line(), cursor_.column());
    if (has_origins_)
      read_origin(original_.substr(gap, parsed_.find_first_not_of(" \t\r\n,:", gap) - gap), value);
    if (open_.empty()) return;
    ++open_.back().children;
    if (!open_.back().container.is_object()) return;
    keys_.back().line = value.line();
    keys_.back().column = value.column();
  }

  bool add(Value value) {
    place(value);
    is_packing() ? packer_.add(value) : attach(std::move(value));
    return true;
  }

  void attach(Value value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (Value& parent = open_.back().container; parent.is_array()) {
      parent.push_back(std::move(value));
    } else {
      parent.append(keys_.back().name, std::move(value));
    }
  }

  bool open(Value container) {
    place(container);
    if (folds_ && !is_packing() && container.is_object() && !open_.empty() &&
        open_.back().container.is_array())
      fold_depth_ = open_.size();
    open_.push_back({std::move(container)});
    if (is_packing()) packer_.add(open_.back().container);
    return open_.size() <= options_.max_depth ||
           refuse(ErrorCode::limit_exceeded,
                  place_of(open_.back().container.line(), open_.back().container.column()),
                  detail::concat("arrays and objects nest deeper than the limit of ", options_.max_depth));
  }

  bool close() {
    take_token();
    const bool was_packing = is_packing();
    if (was_packing) packer_.close(open_.back().children);
    Value container = std::move(open_.back().container);
    open_.pop_back();
    if (is_packing()) return true;
    fold_depth_ = npos;
    attach(was_packing ? packer_.take() : std::move(container));
    return true;
  }

  /// Drops the keys of the object that ends.
  bool has_no_repeated_key() {
    const std::span<const Key> keys = std::span(keys_).last(open_.back().children);
    const Key* repeat = may_repeat(keys) ? first_of_repeated(keys) : nullptr;
    if (repeat == nullptr) {
      keys_.resize(keys_.size() - keys.size());
      return true;
    }
    const Key& again = *std::ranges::find(repeat + 1, keys.data() + keys.size(), repeat->name, &Key::name);
    return refuse(
        ErrorCode::duplicate, place_of(again.line, again.column),
        detail::concat("the key ", detail::quote(repeat->name), " was already given on line ", repeat->line));
  }

  static bool may_repeat(std::span<const Key> keys) {
    constexpr std::size_t few = 48;
    if (keys.size() > few) return true;
    bool has_twins = false;
    for (std::size_t one = 1; one < keys.size(); ++one) {
      for (std::size_t other = 0; other < one; ++other) has_twins |= keys[one].hash == keys[other].hash;
    }
    return has_twins;
  }

  const Key* first_of_repeated(std::span<const Key> keys) {
    by_name_.clear();
    for (const Key& key : keys) by_name_.push_back(&key);
    std::ranges::sort(by_name_, [](auto* a, auto* b) { return std::tie(a->name, a) < std::tie(b->name, b); });
    const auto first =
        std::ranges::adjacent_find(by_name_, [](auto* a, auto* b) { return a->name == b->name; });
    return first != by_name_.end() ? *first : nullptr;
  }

  [[nodiscard]] SourcePlace place_of(std::uint32_t line, std::uint32_t column) const {
    return {.file = std::string(options_.file), .line = line, .column = column};
  }

  bool refuse(ErrorCode code, SourcePlace place, std::string cause) {
    outcome_ = Error(code, std::move(place), std::move(cause));
    return false;
  }

  std::string_view original_;
  std::string_view parsed_;
  const ParseOptions& options_;
  TextCursor cursor_;
  bool has_origins_;
  bool folds_;
  bool is_one_plain_line_;
  std::size_t offset_ = 0;
  Vector<Open> open_;
  Vector<Key> keys_;
  Vector<const Key*> by_name_;
  std::size_t fold_depth_ = npos;  ///< how many are open outside the object that is being packed
  detail::Fold::Packer packer_;
  Value root_;
  Result<void> outcome_;
};

Result<Value> parse(std::string_view bytes, const ParseOptions& options, bool folds) {
  if (bytes.size() > options.max_bytes) {
    return Error(ErrorCode::limit_exceeded, place_in_text({}, 0, options.file),
                 detail::concat("the file has ", bytes.size(), " bytes; the limit is ", options.max_bytes));
  }
  // A large save is not copied.
  const bool is_decoded = bytes.starts_with("{\"") && is_valid_utf8(bytes);
  const Result<std::string> decoded = is_decoded ? std::string() : decode_text(bytes, options.file);
  WITS_TRY(decoded);
  const std::string_view text = is_decoded ? bytes : *decoded;
  const auto syntax_error = [&](std::size_t offset, const char* cause) {
    return Error(ErrorCode::syntax, place_in_text(text, offset, options.file), cause);
  };
  // nlohmann takes a zero byte for the end of the text, and would ignore what follows it.
  if (const std::size_t zero = text.find('\0'); zero != npos)
    return syntax_error(zero, "unexpected zero byte");
  const bool has_comments = options.authored || text.starts_with(detail::origins_header);
  std::string blanked;
  if (has_comments) {
    blanked = text;
    if (const std::size_t open = blank_out_extensions(blanked); open != npos) {
      return syntax_error(open, "this comment is never closed");
    }
  }
  const std::string_view parsed = has_comments ? std::string_view(blanked) : text;
  if (std::ranges::all_of(parsed, is_space)) return syntax_error(0, "the file is empty");
  TreeBuilder builder(text, parsed, options, folds);
  nlohmann::json::sax_parse(parsed.begin(), parsed.end(), &builder);
  return builder.result();
}

}  // namespace

Result<Value> parse_json(std::string_view bytes, const ParseOptions& options) {
  return parse(bytes, options, false);
}

Result<Value> detail::parse_folded_json(std::string_view bytes, const ParseOptions& options) {
  return parse(bytes, options, true);
}

}  // namespace wits
