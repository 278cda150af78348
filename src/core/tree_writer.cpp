#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/serialize.hpp>

namespace wits::detail {
namespace {

/// Writes what it is shown and refuses nothing: limits are applied where values come in.
class TreeWriter final : public ArchiveBackend {
 public:
  bool enter_member(std::string_view key, const Limits& /*limits*/) override { return push(key); }
  bool enter_element(std::size_t /*index*/) override { return push({}); }
  bool enter_entry(std::size_t /*index*/, Name& name) override { return push(name); }

  void leave() override {
    Value::Member finished = std::move(open_.back());
    open_.pop_back();
    if (current().is_array()) {
      current().push_back(std::move(finished.value));
    } else {
      current().append(std::move(finished.name), std::move(finished.value));
    }
  }

  bool begin_object() override {
    current() = Value::object();
    return true;
  }
  void end_object() override {}
  std::size_t begin_array(std::size_t count, std::size_t /*fewest*/, std::size_t /*most*/) override {
    current() = Value::array();
    return count;
  }
  std::size_t begin_dictionary(std::size_t count, std::size_t /*most*/) override {
    current() = Value::object();
    return count;
  }

  void scalar(bool& value) override { current() = value; }
  void scalar(float& value, const Limits& /*limits*/) override { current() = value; }
  void scalar(double& value, const Limits& /*limits*/) override { current() = value; }
  void scalar(std::int64_t& value, const Limits& /*limits*/) override { current() = value; }
  void scalar(std::uint64_t& value, const Limits& /*limits*/) override { current() = value; }
  void scalar(Name& value, const Limits& /*limits*/) override { current() = value; }
  void tree(Value& value) override { current() = value; }

  [[nodiscard]] SourcePlace place(std::string_view /*key*/) const override { return {}; }
  void refuse(ErrorCode /*code*/, std::string_view /*key*/, std::string /*cause*/) override {}
  [[nodiscard]] bool ok() const override { return true; }

  Value& current() { return open_.back().value; }

 private:
  bool push(Name key) {
    open_.push_back({std::move(key), {}});
    return true;
  }

  Vector<Value::Member> open_ = Vector<Value::Member>(1);
};

}  // namespace

Value write_tree(Visit visit, Notes notes) {
  TreeWriter writer;
  writer.takes_notes = notes == Notes::taken;
  Archive archive(writer, false);
  visit(archive);
  return std::move(writer.current());
}

}  // namespace wits::detail
