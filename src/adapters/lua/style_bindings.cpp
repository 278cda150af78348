#include <array>
#include <span>
#include <string_view>
#include <wits/core/version.hpp>
#include <wits/crowd/catalog.hpp>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

/// Each key takes one value or a list.
struct QueryTable {
  CatalogQuery query{};

  template <class T>
  static void one_or_many(Archive& archive, std::string_view key, Vector<T>& values) {
    const Value* given = archive.source(key);
    if (given == nullptr || given->is_array()) return archive.field(key, values);
    archive.field(key, values.emplace_back());
  }
  void fields(Archive& archive) {
    one_or_many(archive, "kind", query.kinds);
    one_or_many(archive, "family", query.families);
    one_or_many(archive, "tag", query.tags);
    one_or_many(archive, "id", query.ids);
  }
};

constexpr Shape query_shape{"Query", defaults_of<QueryTable>};
constexpr Shape style_shape{"Style", [] { return to_value(MoveStyle{}).set("base", "walker"); }};

Value style_value(const Name& id, const MoveStyle& style) {
  return record("Style", with_camel_keys(to_value(style)))
      .set("kind", "style")
      .set("id", id)
      .set("turnRate", style.turn_rate);
}

Value entries_matching(const CrowdSystem& crowd, CatalogQuery query) {
  for (Name& id : query.ids) {
    if (id == "multiLevel") id = "multi_level";
  }
  Value entries = Value::array();
  for (const CatalogEntry& entry : catalog(crowd, query)) {
    entries.push_back(
        entry.kind == CatalogKind::style
            ? style_value(entry.id, *crowd.find_style(entry.id))
            : record("Kind", to_value(entry)).set("id", camel_case(entry.id)).set("family", {}));
  }
  return entries;
}

template <CatalogKind kind>
Answer entries_of_kind(Context& context, const Arguments& /*given*/) {
  return entries_matching(*context.crowd, {.kinds = {kind}});
}

Value nav_event_list() {
  Value names = Value::array();
  for (const EventBinding& event : event_bindings()) {
    if (event.owner == Owner::nav) names.push_back(event.name);
  }
  return names;
}

Answer whole_catalog(Context& context, const Arguments& given) {
  return record("Catalog", Value::object({{"styles", *entries_of_kind<CatalogKind::style>(context, given)},
                                          {"maps", *entries_of_kind<CatalogKind::map>(context, given)},
                                          {"links", *entries_of_kind<CatalogKind::link>(context, given)},
                                          {"entries", entries_matching(*context.crowd, {})},
                                          {"events", nav_event_list()},
                                          {"version", version}}));
}

Answer find_entries(Context& context, const Arguments& given) {
  QueryTable table;
  WITS_TRY(read_options(context, given[0], table));
  return entries_matching(*context.crowd, table.query);
}

Answer find_style(Context& context, const Arguments& given) {
  const MoveStyle* style = context.crowd->find_style(given[0].text());
  return style != nullptr ? style_value(given[0].text(), *style) : Value{};
}

Answer define_style(Context& context, const Arguments& given) {
  const Value styles = Value::object({{given[0].text(), given[1].value}});
  WITS_TRY(
      read_tree(styles, {.authored = true}, [&](Archive& archive) { context.crowd->load_styles(archive); }));
  return find_style(context, given);
}

// clang-format off
constexpr std::array style_table{
  Binding{Owner::nav, "defineStyle", "Styles", Access::changes, "Adds or replaces a way of moving. What it leaves out is its base's.",
    {{{"id", Type::text}, {"style", Type::table, {}, &style_shape}}}, "wits.Style", define_style},
  Binding{Owner::nav, "style", "Styles", Access::reads, "One style.", {{{"id", Type::text}}}, "wits.Style?", find_style},
  Binding{Owner::nav, "styles", "Styles", Access::reads, "Every style.", {}, "wits.Style[]", entries_of_kind<CatalogKind::style>},
  Binding{Owner::nav, "mapKinds", "Styles", Access::reads, "The kinds of map.", {}, "table[]", entries_of_kind<CatalogKind::map>},
  Binding{Owner::nav, "linkKinds", "Styles", Access::reads, "The kinds of link.", {}, "table[]", entries_of_kind<CatalogKind::link>},
  Binding{Owner::nav, "catalog", "Styles", Access::reads, "All styles, kinds and events.", {},
    "{styles: table[], maps: table[], links: table[], entries: table[], events: string[], version: string}", whole_catalog},
  Binding{Owner::nav, "find", "Styles", Access::reads, "The styles and kinds that match every key given.",
    {{{"query?", Type::table, {}, &query_shape}}}, "table[]", find_entries},
};
// clang-format on

}  // namespace

std::span<const Binding> style_bindings() { return style_table; }

Result<const MoveStyle*> style_named(const Context& context, std::string_view name) {
  if (const MoveStyle* style = context.crowd->find_style(name)) return style;
  NearestName nearest(name);
  for (const Name& known : context.crowd->style_names()) nearest.consider(known);
  return Error(ErrorCode::unknown_name, "style", nearest.unknown("style"));
}

Value nav_constants(const CrowdSystem* crowd) {
  const auto listed = [](const auto& names) {
    Value list = Value::array();
    for (const std::string_view name : names) list.push_back(camel_case(name));
    return list;
  };
  return Value::object({{"VERSION", version},
                        {"STYLES", crowd != nullptr ? to_value(crowd->style_names()) : Value::array()},
                        {"MAP_KINDS", listed(enum_names(NavMapKind{}))},
                        {"LINK_KINDS", listed(enum_names(LinkKind{}))},
                        {"EVENTS", nav_event_list()}});
}

}  // namespace wits::detail::lua
