#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <string_view>
#include <wits/perception/target_id.hpp>

namespace wits {

WITS_IMPL Name TargetId::text() const {
  if (!entity_) return name_;
  constexpr std::size_t most_digits = 10;
  std::array<char, 2 * most_digits + 2> text{'#'};
  char* end = std::to_chars(&text[1], &text[1] + most_digits, entity_.index).ptr;
  *end++ = '.';
  end = std::to_chars(end, end + most_digits, entity_.generation).ptr;
  return std::string_view(text.data(), static_cast<std::size_t>(end - text.data()));
}

WITS_IMPL void TargetId::read_entity() {
  const std::string_view given = name_;
  const char* const end = given.data() + given.size();
  EntityId id;
  const char* const dot = std::from_chars(given.data() + 1, end, id.index).ptr;
  if (dot == end) return;
  std::from_chars(dot + 1, end, id.generation);
  // Only the one spelling counts, so that two different names never become the same entity.
  if (TargetId(id).text() == name_) *this = id;
}

WITS_IMPL void TargetId::transfer(Archive& archive) {
  if (!archive.is_validating()) {
    archive.value(entity_);
    if (!entity_) return archive.value(name_);
    if (archive.is_loading()) name_ = {};
    return;
  }
  Name written;
  if (archive.present(static_cast<bool>(*this))) {
    written = text();
    archive.value(written, limits::name);
  }
  if (archive.is_loading()) *this = written;
}

}  // namespace wits
