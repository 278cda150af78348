#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/serialize.hpp>

#include "fold.hpp"

namespace wits::detail {
namespace {

/// Writes the text of the tree that a `TreeWriter` would make, without making it.
class TextWriter final : public ArchiveBackend {
 public:
  explicit TextWriter(std::string_view summed) : summed_(summed) {}

  bool enter_member(std::string_view key, const Limits& /*limits*/) override { return push(key); }
  bool enter_element(std::size_t /*index*/) override { return push({}); }
  bool enter_entry(std::size_t /*index*/, Name& name) override { return push(name); }

  void leave() override {
    const Node& node = open_.back();
    if (node.closer != 0) text_ += node.closer;
    if (text_.size() == node.start) text_ += "null";
    open_.pop_back();
    is_summing_ = is_summing_ && open_.size() > 1;
  }

  bool begin_object() override {
    begin('{', '}');
    return true;
  }
  void end_object() override {}
  std::size_t begin_array(std::size_t count, std::size_t /*fewest*/, std::size_t /*most*/) override {
    begin('[', ']');
    return count;
  }
  std::size_t begin_dictionary(std::size_t count, std::size_t /*most*/) override {
    begin('{', '}');
    return count;
  }

  void scalar(bool& value) override { write(value); }
  void scalar(float& value, const Limits& /*limits*/) override { write(value); }
  void scalar(double& value, const Limits& /*limits*/) override { write(value); }
  void scalar(std::int64_t& value, const Limits& /*limits*/) override { write(value); }
  void scalar(std::uint64_t& value, const Limits& /*limits*/) override { write(value); }
  void scalar(Name& value, const Limits& /*limits*/) override { write(value); }
  void tree(Value& value) override {
    write(value);
    if (is_summing_) sum_ += sum_of_keys(value);
  }

  [[nodiscard]] SourcePlace place(std::string_view /*key*/) const override { return {}; }
  void refuse(ErrorCode /*code*/, std::string_view /*key*/, std::string /*cause*/) override {}
  [[nodiscard]] bool ok() const override { return true; }

  WrittenText finish() {
    leave();
    return {std::move(text_), sum_};
  }

 private:
  struct Node {
    std::size_t start = 0;  ///< in the text
    std::uint64_t sum_before = 0;
    char closer = 0;
  };

  /// What a node is given last is what it has.
  void empty_node() {
    Node& node = open_.back();
    if (text_.size() == node.start) return;
    text_.resize(node.start);
    sum_ = node.sum_before;
    node.closer = 0;
  }

  void write(const Value& value) {
    empty_node();
    append_json(text_, value);
  }

  void begin(char opener, char closer) {
    empty_node();
    text_ += opener;
    open_.back().closer = closer;
  }

  bool push(std::string_view key) {
    if (open_.back().closer == 0) begin('{', '}');
    if (text_.size() > open_.back().start + 1) text_ += ',';
    if (open_.back().closer == '}') {
      append_json_string(text_, key);
      text_ += ':';
      if (is_summing_) sum_ += hash_of_key(key);
      if (open_.size() == 1) is_summing_ = !summed_.empty() && key == summed_;
    }
    open_.push_back({text_.size(), sum_});
    return true;
  }

  std::string_view summed_;
  std::string text_;
  Vector<Node> open_ = Vector<Node>(1);
  std::uint64_t sum_ = 0;
  bool is_summing_ = false;
};

}  // namespace

WrittenText write_text(Visit visit, std::string_view summed) {
  TextWriter writer(summed);
  writer.takes_notes = true;
  Archive archive(writer, false);
  visit(archive);
  return writer.finish();
}

}  // namespace wits::detail
