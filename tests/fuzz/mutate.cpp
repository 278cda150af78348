#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reader.hpp"

namespace wits::fuzz {
namespace {

template <class List>
const auto& pick(const List& list, Random& random) {
  return list[random.below(static_cast<std::uint32_t>(list.size()))];
}

std::size_t place_in(std::size_t size, Random& random) {
  return random.below(static_cast<std::uint32_t>(size));
}

/// The ends of the ranges that fields have, and of the types that hold them.
double awkward_number(double old, Random& random) {
  constexpr std::array edges{0.0,          1.0,  2.0,  3.0,   0.5,    255.0,  256.0, 65535.0, 65536.0,
                             1e-3,         1e-6, 1e-9, 1e-30, 1e-45,  5e-324, 1e3,   1e6,     2147483647.0,
                             4294967295.0, 1e9,  1e12, 1e15,  0x1p53, 0x1p63, 3e38,  1e308};
  switch (random.below(6)) {
    case 0:
      return old + 1;
    case 1:
      return old - 1;
    case 2:
      return old * pick(std::array{-1.0, 2.0, 0.5, 100.0}, random);
    case 3:
      return -pick(edges, random);
    default:
      return pick(edges, random);
  }
}

/// Replaces one node of a JSON tree.
class TreeMutator {
 public:
  TreeMutator(const Value& root, Random& random) : root_(root), random_(random) { list(root, {}); }

  Value result() {
    chosen_ = pick(nodes_, random_);
    return rebuilt(root_);
  }

 private:
  struct Node {
    const Value* value = nullptr;
    std::string_view key;  ///< of it, or of the list that it is in
  };

  void list(const Value& value, std::string_view key) {
    nodes_.push_back({&value, key});
    for (const Value& element : value.elements()) list(element, key);
    for (const Value::Member& member : value.members()) list(member.value, member.name);
  }

  Value rebuilt(const Value& value) {
    if (&value == chosen_.value) return changed(value);
    if (!value.is_array() && !value.is_object()) return value;
    Value copy = value.is_array() ? Value::array() : Value::object();
    for (const Value& element : value.elements()) copy.push_back(rebuilt(element));
    for (const Value::Member& member : value.members()) copy.append(member.name, rebuilt(member.value));
    return copy;
  }

  /// A value from elsewhere in the tree is the likeliest to be accepted, and to break a cross-field check.
  Value borrowed(bool same_key) {
    Node other;
    for (int attempt = 0; attempt < 200; ++attempt) {
      other = pick(nodes_, random_);
      if (same_key ? other.key == chosen_.key : other.value->type_name() == chosen_.value->type_name()) break;
    }
    return *other.value;
  }

  Value changed(const Value& value) {
    const std::uint32_t way = random_.below(10);
    if (way == 0)
      return pick(std::array<Value, 6>{nullptr, "", "inf", 0, Value::array(), Value::object()}, random_);
    if (way <= 3 || value.is_string() || value.is_null()) return borrowed(way % 2 == 1);
    if (value.is_bool()) return !value.as_bool();
    if (value.is_number()) return awkward_number(value.as_number(), random_);
    return value.is_array() ? changed_list(value) : changed_object(value);
  }

  Value changed_list(const Value& value) {
    std::vector<Value> elements(value.elements().begin(), value.elements().end());
    const auto place = [&] {
      return elements.begin() + static_cast<std::ptrdiff_t>(place_in(elements.size(), random_));
    };
    const std::uint32_t way = elements.empty() ? 4 : random_.below(4);
    if (way == 0) elements.erase(place());
    if (way == 1) elements.erase(place(), elements.end());
    if (way == 2) elements.push_back(Value(*place()));
    if (way == 3) std::iter_swap(elements.begin(), place());
    if (way == 4) return borrowed(true);
    Value list = Value::array();
    for (Value& element : elements) list.push_back(std::move(element));
    return list;
  }

  Value changed_object(const Value& value) {
    if (random_.below(2) == 0) {
      const Node other = pick(nodes_, random_);
      return Value(value).set(other.key, *other.value);
    }
    const std::size_t dropped = place_in(value.members().size(), random_);
    Value rest = Value::object();
    for (std::size_t index = 0; index < value.members().size(); ++index) {
      if (index != dropped) rest.append(value.members()[index].name, value.members()[index].value);
    }
    return rest;
  }

  const Value& root_;
  Random& random_;
  std::vector<Node> nodes_;
  Node chosen_;
};

void change_a_number(std::string& text, Random& random) {
  const std::size_t first = text.find_first_of("0123456789", place_in(text.size(), random));
  if (first == std::string::npos) return;
  const std::size_t length = text.find_first_not_of("0123456789.", first) - first;
  text.replace(first, length, Value(awkward_number(text[first] - '0', random)).to_json());
}

void change_bytes(std::string& bytes, Random& random) {
  const std::size_t at = place_in(bytes.size(), random);
  const std::size_t length = 1 + random.below(random.below(2) == 0 ? 4 : 60);
  switch (bytes.empty() ? 0 : random.below(8)) {
    case 0:
      bytes.insert(at, 1, static_cast<char>(random.below(256)));
      break;
    case 1:
      bytes.erase(at, length);
      break;
    case 2:
      bytes.insert(at, bytes.substr(place_in(bytes.size(), random), length));
      break;
    case 3:
      bytes[at] = static_cast<char>(static_cast<unsigned char>(bytes[at]) ^ 1U << random.below(8));
      break;
    case 4:
      bytes[at] = pick(std::array{'\0', '\x01', '\x7F', '\x80', '\xFF', '\n'}, random);
      break;
    case 5:
      bytes[at] = pick(bytes, random);
      break;
    default:
      change_a_number(bytes, random);
  }
}

}  // namespace

std::string mutate(std::string bytes, Random& random) {
  const std::uint32_t changes = 1 + random.below(1 + random.below(4));
  // A line before the JSON, such as the name of a save's scenario, stays as it is.
  const std::size_t start = std::min(bytes.find('{'), bytes.size());
  Result<Value> tree = parse_json(std::string_view(bytes).substr(start), {.authored = true});
  if (tree && random.below(8) != 0) {
    for (std::uint32_t change = 0; change < changes; ++change) tree = TreeMutator(*tree, random).result();
    return bytes.substr(0, start) + tree->to_json();
  }
  for (std::uint32_t change = 0; change < changes; ++change) change_bytes(bytes, random);
  return bytes;
}

}  // namespace wits::fuzz
