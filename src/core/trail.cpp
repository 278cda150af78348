#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/core/detail/authored.hpp>
#include <wits/core/detail/trail.hpp>

namespace wits::detail {

Trail Trail::child(const Value* node, std::string_view key, std::size_t index) const {
  Trail next(node, file_, key);
  next.index_ = index;
  next.parent_ = this;
  return next;
}

Trail Trail::key(std::string_view name) const { return child(find_authored(value(), name), name); }

Trail Trail::element(std::size_t index) const {
  return child(index < value().elements().size() ? &value()[index] : nullptr, {}, index);
}

void Trail::each(std::string_view pattern, FunctionRef<void(const Trail&)> visit) const {
  if (value().is_null()) return;
  if (pattern.empty()) return visit(*this);
  const std::size_t slash = pattern.find('/');
  const std::string_view step = pattern.substr(0, slash);
  const std::string_view rest = slash != std::string_view::npos ? pattern.substr(slash + 1) : "";
  if (step == "*") {
    for (std::size_t index = 0; index < value().elements().size(); ++index) element(index).each(rest, visit);
    for (const Value::Member& member : value().members()) child(&member.value, member.name).each(rest, visit);
  } else if (step == "@") {
    for (const Value::Member& member : value().members()) {
      Value name(member.name);
      name.set_origin(member.value.line(), member.value.column());
      visit(child(&name, member.name));
    }
  } else {
    key(step).each(rest, visit);
  }
}

const Value& Trail::value() const {
  static const Value absent;
  return node_ != nullptr ? *node_ : absent;
}

SourcePlace Trail::place() const {
  SourcePlace place = parent_ != nullptr ? parent_->place() : SourcePlace{.file = std::string(file_)};
  place.path += index_ != SIZE_MAX ? concat('[', index_, ']') : concat(place.path.empty() ? "" : ".", key_);
  if (node_ != nullptr) {
    place.line = node_->line();
    place.column = node_->column();
  }
  return place;
}

}  // namespace wits::detail
