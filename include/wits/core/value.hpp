#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/entity_id.hpp>
#include <wits/core/function.hpp>
#include <wits/core/memory.hpp>
#include <wits/core/name.hpp>
#include <wits/core/result.hpp>
#include <wits/core/vec.hpp>

namespace wits {

namespace detail {
class Fold;
class JsonPrinter;
}  // namespace detail

/// Any JSON value: the payload of a message or intent, an explanation, or a parsed file. Copies share
/// their contents until one is changed, so copying never allocates. Objects keep their order.
class Value {
 public:
  using Member = Named<Value>;

  Value() = default;
  Value(std::nullptr_t) {}
  template <class Scalar>
    requires std::is_arithmetic_v<Scalar>
  Value(Scalar scalar) {
    if constexpr (std::is_same_v<Scalar, bool>) {
      kind_ = Kind::boolean;
      bits_ = scalar ? 1 : 0;
    } else if constexpr (std::is_floating_point_v<Scalar>) {
      kind_ = std::is_same_v<Scalar, float> ? Kind::single : Kind::real;
      bits_ = std::bit_cast<std::uint64_t>(static_cast<double>(scalar));
    } else {
      kind_ = std::cmp_less(+scalar, 0) ? Kind::negative : Kind::natural;
      bits_ = static_cast<std::uint64_t>(+scalar);
    }
  }
  Value(Name text) : text_(std::move(text)), kind_(Kind::string) {}
  Value(const char* text) : Value(Name(text)) {}
  Value(std::string_view text) : Value(Name(text)) {}
  Value(const std::string& text) : Value(Name(text)) {}
  /// `[x, y, z]`.
  Value(Vec3 vector);

  static Value array(std::initializer_list<Value> elements = {});
  /// `Value::object({{"damage", 3}, {"kind", "fire"}})`.
  static Value object(std::initializer_list<Member> members = {});

  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
  [[nodiscard]] bool is_bool() const { return kind_ == Kind::boolean; }
  [[nodiscard]] bool is_number() const { return kind_ >= Kind::natural && kind_ <= Kind::real; }
  [[nodiscard]] bool is_string() const { return kind_ == Kind::string; }
  [[nodiscard]] bool is_array() const { return kind_ == Kind::array; }
  [[nodiscard]] bool is_object() const { return kind_ == Kind::object; }
  /// "null", "a boolean", "a number", "a string", "an array" or "an object".
  [[nodiscard]] std::string_view type_name() const;

  /// Each of these three asserts the type.
  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] double as_number() const;
  [[nodiscard]] const Name& as_string() const;
  /// Empty unless this is a whole number that fits; `5.0` is whole.
  [[nodiscard]] std::optional<std::int64_t> to_int64() const;
  [[nodiscard]] std::optional<std::uint64_t> to_uint64() const;

  /// Each of these is empty for any other type.
  [[nodiscard]] std::span<const Value> elements() const;
  [[nodiscard]] std::span<const Member> members() const;
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// A null value when there is no such member or element, so look-ups can be chained.
  const Value& operator[](std::string_view key) const;
  const Value& operator[](std::size_t index) const;

  /// Appends to an array. A null value becomes an array first.
  Value& push_back(Value element);
  /// Adds or replaces a member of an object. A null value becomes an object first.
  Value& set(Name key, Value value);
  /// As `set`, without the search, for a key known to be new.
  Value& append(Name key, Value value);

  /// Where a reader found this value, from 1; 0 if it was built in code.
  [[nodiscard]] std::uint32_t line() const { return line_; }
  [[nodiscard]] std::uint32_t column() const { return column_; }
  void set_origin(std::uint32_t line, std::uint32_t column) {
    line_ = line;
    column_ = column;
  }

  /// The shortest text that reads back to the same bits, in any locale. With `indent` above 0, one
  /// member to a line. Non-finite numbers become the strings "inf", "-inf" and "nan", and malformed
  /// UTF-8 becomes U+FFFD.
  [[nodiscard]] std::string to_json(int indent = 0) const;

  /// Numbers compare by value, and the order of members does not count.
  friend bool operator==(const Value& a, const Value& b);

 private:
  friend class detail::Fold;
  friend class detail::JsonPrinter;

  enum class Kind : std::uint8_t { null, boolean, natural, negative, single, real, string, array, object };

  template <class T>
  Vector<T>& own_children(Kind kind);

  Name text_;
  Shared<void> children_;
  std::uint64_t bits_ = 0;
  std::uint32_t line_ = 0;
  std::uint32_t column_ = 0;
  Kind kind_ = Kind::null;
  bool is_folded_ = false;  ///< if so, `children_` is a `Fold`
};

struct ParseOptions {
  std::string_view file{};  ///< named in errors
  /// For files that people write: allows comments and trailing commas; when fields are read, allows
  /// camelCase or snake_case keys, and a key left out keeps its default.
  bool authored = false;
  std::size_t max_bytes = std::size_t{1} << 30U;
  std::uint32_t max_depth = 200;  ///< arrays and objects within one another
  /// Lets an authored file give an `EntityId` field as a name, or as anything else that this takes.
  Function<Result<EntityId>(const Value& name)> find_entity{};
};

/// Parses JSON in any encoding that `decode_text` takes. A repeated key is refused.
Result<Value> parse_json(std::string_view bytes, const ParseOptions& options = {});

namespace detail {

/// The same, but each object in an array stays packed until it is looked at, so a large file takes little
/// memory. The tree is for one thread.
Result<Value> parse_folded_json(std::string_view bytes, const ParseOptions& options);
/// Of the hashes of every key in a tree, in any order.
std::uint64_t sum_of_keys(const Value& tree);

/// These append what `Value::to_json` gives.
void append_json(std::string& out, const Value& value);
void append_json_string(std::string& out, std::string_view text);

}  // namespace detail
}  // namespace wits
