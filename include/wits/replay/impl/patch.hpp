#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/detail/float_mode.hpp>
#include <wits/replay/detail/patch.hpp>

namespace wits::detail {

inline bool are_alike(std::span<const std::byte> a, std::span<const std::byte> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

WITS_IMPL void Capture::take(const World& world) {
  const StandardFloatMode mode;
  marks_.clear();
  Archive archive(bytes_);
  Internals::marks(archive) = &marks_;
  visit_of(world)(archive);
  size_ = archive.bytes_used();
}

WITS_IMPL bool Capture::is_like(const Capture& other) const { return are_alike(bytes(), other.bytes()); }

/// Steps over the parts that lie side by side from `at` up to `end`.
struct UnchangedParts::Siblings {
  const Capture* capture = nullptr;
  std::size_t at = 0;
  std::size_t end = 0;

  [[nodiscard]] const PartMark& part() const { return capture->marks()[at]; }
  [[nodiscard]] bool is_of(const void* owner) const { return at < end && part().owner == owner; }
  [[nodiscard]] Siblings inside() const { return {capture, at + 1, part().next}; }
  void step() { at = part().next; }
};

WITS_IMPL void UnchangedParts::compare(const Capture& before, const Capture& after) {
  marks_ = &after.marks();
  shifts_.assign(marks_->size(), std::nullopt);
  next_ = 0;
  unmarked_ = nullptr;
  match({&before, 0, before.marks().size()}, {&after, 0, marks_->size()}, false);
}

WITS_IMPL void UnchangedParts::match(Siblings old_ones, Siblings new_ones, bool are_rows) {
  while (new_ones.at < new_ones.end) {
    const void* const owner = new_ones.part().owner;
    Siblings old = old_ones;
    while (old.at < old.end && !old.is_of(owner)) old.step();
    if (old.at < old.end) old_ones = old;
    for (std::int32_t shift = 0; new_ones.is_of(owner); new_ones.step(), --shift) {
      const PartMark& part = new_ones.part();
      for (; old.is_of(owner) && old.part().index < part.index; old.step()) ++shift;
      if (!old.is_of(owner) || old.part().index != part.index) continue;
      if (are_alike(old.capture->bytes_of(old.part()), new_ones.capture->bytes_of(part))) {
        shifts_[new_ones.at] = shift;
      } else if (!are_rows) {
        match(old.inside(), new_ones.inside(), true);
      }
      old.step();
      ++shift;
      old_ones = old;
    }
  }
}

// A save lists its parts as a checkpoint does, but for the odd table that only one of the two has.
WITS_IMPL std::optional<std::int64_t> UnchangedParts::find(const void* owner, std::uint32_t index) {
  if (owner == unmarked_) return std::nullopt;
  const auto is_it = [&](const PartMark& part) { return part.owner == owner && part.index == index; };
  const auto found = std::find_if(marks_->begin() + static_cast<std::ptrdiff_t>(next_), marks_->end(), is_it);
  if (found == marks_->end()) {
    unmarked_ = owner;
    return std::nullopt;
  }
  const auto mark = static_cast<std::size_t>(found - marks_->begin());
  next_ = shifts_[mark] ? found->next : mark + 1;
  return shifts_[mark];
}

class PatchFiller {
 public:
  PatchFiller(ByteWriter& out, std::size_t most_bytes) : out_(out), limit_(out.size() + most_bytes) {}

  void fill(std::string_view node, std::string_view old, std::uint32_t depth) {
    constexpr std::uint32_t deepest = 64;
    const Tag tag = node.empty() ? Tag::null : static_cast<Tag>(node[0]);
    if (tag == Tag::same) return copy(old);
    if (!is_container(tag) || node.size() < container_head || depth == deepest) return copy(node);
    Vector<Child> old_ones;
    if (old.size() >= container_head && old[0] == node[0]) {
      for (Children children(old); !children.at_end();) old_ones.push_back(children.take());
    }
    const std::size_t start = open_container(out_, tag);
    tag == Tag::array ? fill_list(Children(node), old_ones) : fill_members(Children(node), old_ones, depth);
    close_container(out_, start);
  }

  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  void copy(std::string_view node) {
    const bool fits = !node.empty() && out_.size() + node.size() <= limit_;
    is_whole_ = is_whole_ && fits;
    fits ? out_.put_bytes(node) : out_.put(Tag::null);
  }

  void fill_list(Children children, std::span<const Child> old_ones) {
    for (std::uint64_t place = 0; !children.at_end();) {
      const std::string_view node = children.take().node;
      ByteReader in(node);
      if (in.take<Tag>() != Tag::same) {
        copy(node);
        ++place;
        continue;
      }
      const auto shift = static_cast<std::uint64_t>(in.take_signed());
      for (auto left = in.take<std::uint32_t>(); left > 0 && out_.size() <= limit_; --left) {
        const std::uint64_t was = place++ + shift;
        copy(was < old_ones.size() ? old_ones[static_cast<std::size_t>(was)].node : std::string_view());
      }
    }
  }

  void fill_members(Children children, std::span<const Child> old_ones, std::uint32_t depth) {
    // Members keep their order, and few come or go at once.
    constexpr std::size_t farthest = 1024;
    while (!children.at_end()) {
      const Child member = children.take();
      const std::span<const Child> nearby = old_ones.first(math::smaller(old_ones.size(), farthest));
      const auto was = std::ranges::find(nearby, member.key, &Child::key);
      out_.put_bytes(member.key);
      fill(member.node, was != nearby.end() ? was->node : std::string_view(), depth + 1);
      if (was != nearby.end())
        old_ones = old_ones.subspan(static_cast<std::size_t>(was - nearby.begin()) + 1);
    }
  }

  ByteWriter& out_;
  std::size_t limit_;
  bool is_whole_ = true;
};

WITS_IMPL bool apply_patch(ByteWriter& out, std::string_view before, std::string_view patch) {
  constexpr std::size_t most_nulls = std::size_t{1} << 21U;
  PatchFiller filler(out, before.size() + patch.size() + most_nulls);
  filler.fill(patch, before, 0);
  return filler.is_whole();
}

}  // namespace wits::detail
