#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <wits/crowd/crowd_system.hpp>

namespace wits {

enum class CatalogKind : std::uint8_t { style, map, link };
constexpr std::array<std::string_view, 3> enum_names(CatalogKind /*kind*/) {
  return {"style", "map", "link"};
}

/// A style, a kind of map or a kind of link, described for an editor's menus.
struct CatalogEntry {
  CatalogKind kind = CatalogKind::style;
  Name id{};
  Name label{};
  Name family{};  ///< only a style has one
  Name description{};
  Vector<Name> tags{};

  void fields(Archive& archive) {
    archive.field("kind", kind);
    archive.field("id", id);
    archive.field("label", label);
    archive.field("family", family);
    archive.field("description", description);
    archive.field("tags", tags);
  }
};

/// An entry matches if it has one of the values of each list that is not empty.
struct CatalogQuery {
  Vector<CatalogKind> kinds{};
  Vector<Name> families{};
  Vector<Name> tags{};
  Vector<Name> ids{};

  [[nodiscard]] bool matches(const CatalogEntry& entry) const {
    const auto admits = [](const auto& wanted, const auto& value) {
      return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
    };
    const bool has_tag = tags.empty() || std::ranges::find_first_of(entry.tags, tags) != entry.tags.end();
    return has_tag && admits(kinds, entry.kind) && admits(families, entry.family) && admits(ids, entry.id);
  }

  void fields(Archive& archive) {
    archive.field("kinds", kinds);
    archive.field("families", families);
    archive.field("tags", tags);
    archive.field("ids", ids);
  }
};

/// The events of a world with a crowd.
inline constexpr std::array<std::string_view, 8> crowd_events{
    event_names::arrived,      event_names::unreachable,   event_names::replanned,
    event_names::link_started, event_names::link_finished, event_names::style_changed,
    event_names::baked,        event_names::obstacle_moved};

/// The crowd's styles by name, and then the kinds of map and of link.
Vector<CatalogEntry> catalog(const CrowdSystem& crowd, const CatalogQuery& query = {});

}  // namespace wits
