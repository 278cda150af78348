#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

namespace wits {

class detail::JsonPrinter {
 public:
  JsonPrinter(std::string& out, int indent)
      : out_(out), indent_(static_cast<std::size_t>(std::max(indent, 0))) {}

  void print(const Value& value) {
    if (value.is_null()) {
      out_ += "null";
    } else if (value.is_bool()) {
      out_ += value.as_bool() ? "true" : "false";
    } else if (value.is_number()) {
      print_number(value);
    } else if (value.is_string()) {
      append_json_string(out_, value.as_string());
    } else if (value.is_array()) {
      const auto is_flat = [](const Value& element) { return !element.is_array() && !element.is_object(); };
      const bool one_line = std::ranges::all_of(value.elements(), is_flat);
      print_children("[]", value.elements(), one_line, [&](const Value& element) { print(element); });
    } else {
      print_children("{}", value.members(), value.members().empty(), [&](const Value::Member& member) {
        append_json_string(out_, member.name);
        out_ += indent_ > 0 ? ": " : ":";
        print(member.value);
      });
    }
  }

 private:
  template <class Child, class Print>
  void print_children(std::string_view brackets, std::span<const Child> children, bool one_line,
                      Print print_child) {
    out_ += brackets[0];
    ++depth_;
    for (const Child& child : children) {
      if (&child != children.data()) out_ += one_line && indent_ > 0 ? ", " : ",";
      if (!one_line) new_line();
      print_child(child);
    }
    --depth_;
    if (!one_line) new_line();
    out_ += brackets[1];
  }

  void new_line() {
    if (indent_ > 0) out_.append(1, '\n').append(indent_ * depth_, ' ');
  }

  void print_number(const Value& value) {
    // The one float whose shortest digits, read as a double and then narrowed, give its neighbour.
    constexpr float rounds_twice = 7.038531e-26F;
    const double number = value.as_number();
    if (value.kind_ == Value::Kind::natural) {
      detail::append_number(out_, value.bits_);
    } else if (value.kind_ == Value::Kind::negative) {
      detail::append_number(out_, static_cast<std::int64_t>(value.bits_));
    } else if (math::is_nan(number)) {
      out_ += "\"nan\"";
    } else if (!math::is_finite(number)) {
      out_ += number > 0 ? "\"inf\"" : "\"-inf\"";
    } else if (number == 0 && std::signbit(number)) {
      out_ += "-0.0";  // "-0" would be read as an integer, and lose its sign.
    } else if (value.kind_ == Value::Kind::single && std::abs(number) != rounds_twice) {
      detail::append_number(out_, static_cast<float>(number));
    } else {
      detail::append_number(out_, number);
    }
  }

  std::string& out_;
  std::size_t indent_;
  std::size_t depth_ = 0;
};

void detail::append_json(std::string& out, const Value& value) { JsonPrinter(out, 0).print(value); }

void detail::append_json_string(std::string& out, std::string_view text) {
  constexpr std::string_view escaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
  out += '"';
  out += text.substr(0, plain);
  for (text.remove_prefix(plain); !text.empty();) {
    const std::string_view before = text;
    const char32_t point = take_code_point(text);
    if (point == invalid_code_point) {
      out += "\xEF\xBF\xBD";
    } else if (point >= 0x20 && point != '"' && point != '\\') {
      out += before.substr(0, before.size() - text.size());
    } else if (const std::size_t at = escaped.find(before.front()); at != std::string_view::npos) {
      out.append(1, '\\').append(1, letters[at]);
    } else {
      out.append("\\u").append(to_hex(point), 12, 4);
    }
  }
  out += '"';
}

std::string Value::to_json(int indent) const {
  std::string out;
  detail::JsonPrinter(out, indent).print(*this);
  return out;
}

}  // namespace wits
