#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/archive_backend.hpp>

namespace wits::detail {

/// Applies limits to the values that it is shown, and knows the path to each. By itself it validates an
/// object in place; the tree reader adds the loading. It allocates only to refuse.
class CheckingBackend : public ArchiveBackend {
 public:
  bool enter_member(std::string_view key, const Limits& /*limits*/) override { return push(key, 0); }
  bool enter_element(std::size_t index) override { return push({}, index); }
  bool enter_entry(std::size_t /*index*/, Name& name) override;
  void leave() override { --depth_; }

  bool begin_object() override { return ok(); }
  void end_object() override {}
  std::size_t begin_array(std::size_t count, std::size_t fewest, std::size_t most) override;
  std::size_t begin_dictionary(std::size_t count, std::size_t most) override {
    return CheckingBackend::begin_array(count, 0, most);
  }

  void scalar(bool& /*value*/) override {}
  void scalar(float& value, const Limits& limits) override;
  void scalar(double& value, const Limits& limits) override;
  void scalar(std::int64_t& value, const Limits& limits) override;
  void scalar(std::uint64_t& value, const Limits& limits) override;
  void scalar(Name& value, const Limits& limits) override;
  void tree(Value& value) override { check_tree(value, 0); }

  [[nodiscard]] SourcePlace place(std::string_view key) const override;
  void refuse(ErrorCode code, std::string_view key, std::string cause) override;
  void refuse_with(Error error) final { refuse(std::move(error)); }
  [[nodiscard]] bool ok() const final { return static_cast<bool>(outcome_); }

  [[nodiscard]] const Result<void>& outcome() const { return outcome_; }

 protected:
  void refuse(Error error);
  void check_tree(const Value& value, std::size_t nesting);

 private:
  /// A member, or an element if `key` is null.
  struct Step {
    const char* key;
    std::size_t size_or_index;
  };

  bool push(std::string_view key, std::size_t index);
  template <class Number>
  void check_number(Number value, const Limits& limits);

  std::array<Step, 200> path_;  ///< as deep as the JSON reader goes
  std::size_t depth_ = 0;
  Result<void> outcome_;
};

}  // namespace wits::detail
