#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/core/detail/authored.hpp>
#include <wits/core/detail/definitions.hpp>
#include <wits/crowd/detail/names.hpp>

#include "crowd.hpp"

namespace wits {
namespace detail {

void Crowd::define_built_in_styles() {
  stage.keep_definitions(this, [this] {
    return [this, kept = copy_entries(styles), hash = styles_hash, layers = style_layers] {
      walkers.for_each(stage.entities(), [](EntityId, Walker& walker) { walker.style = nullptr; });
      restore_entries(styles, kept);
      styles_hash = hash;
      style_layers = layers;
    };
  });
  const auto define = [&](const Name& name, const MoveStyle& style) { define_style(name, style).value(); };
  define("walker", {.label = "Walker",
                    .description = "Keeps a steady pace, takes any link, and steps round others.",
                    .tags = {"default", "humanoid", "npc", "villager", "balanced"}});
  define("runner", {.speed = 6.2F,
                    .acceleration = 20,
                    .turn_rate = 12,
                    .slow_radius = 1.3F,
                    .climb_speed = 2,
                    .jump_speed = 6.5F,
                    .profile = {.radius = 0.35F, .costs = {{"Jump", 0.7F}}},
                    .label = "Runner",
                    .description = "Fast, quick off the mark and late on the brakes. Likes jumps.",
                    .tags = {"fast", "athlete", "courier", "chaser", "agile"},
                    .color = 0xF78B2D});
  define("heavy", {.speed = 1.5F,
                   .acceleration = 4,
                   .turn_rate = 3,
                   .mass = 8,
                   .height = 2.2F,
                   .slow_radius = 0.6F,
                   .avoidance = 0.6F,
                   .profile = {.radius = 0.8F, .refuses = {"Ladder", "Jump"}},
                   .label = "Heavy",
                   .description = "Slow and wide. Lighter agents make way, or are shouldered aside.",
                   .tags = {"tank", "brute", "big", "slow", "pusher", "golem"},
                   .color = 0xB23A3A});
  define("flier", {.family = StyleFamily::air,
                   .speed = 4.5F,
                   .turn_rate = 5,
                   .height = 0.6F,
                   .slow_radius = 2.5F,
                   .climb_speed = 3,
                   .profile = {.radius = 0.5F},
                   .label = "Flier",
                   .description = "Flies straight, at a height above whatever is below.",
                   .tags = {"drone", "bird", "air", "hover", "flying", "scout"},
                   .color = 0x35D0E0});
  define("swarm", {.family = StyleFamily::group,
                   .speed = 3.6F,
                   .acceleration = 14,
                   .turn_rate = 14,
                   .mass = 0.3F,
                   .height = 0.5F,
                   .slow_radius = 0.8F,
                   .profile = {.radius = 0.25F, .refuses = {"Ladder"}},
                   .label = "Swarm",
                   .description = "Small, and flocks behind the leader of its group.",
                   .tags = {"flock", "insects", "herd", "group", "rats", "boids"},
                   .color = 0xF2D43D});
  define("wheeled",
         {.family = StyleFamily::vehicle,
          .speed = 4.5F,
          .acceleration = 6,
          .mass = 4,
          .height = 1.2F,
          .slow_radius = 3,
          .profile = {.radius = 0.6F, .costs = {{"Ramp", 0.8F}}, .refuses = {"Ladder", "Jump", "Stairs"}},
          .label = "Wheeled",
          .description = "A cart with a turning circle, which backs up where that does not fit.",
          .tags = {"vehicle", "cart", "car", "rover", "robot", "no-strafe"},
          .color = 0x46A758});
  define("sneaker", {.speed = 1.9F,
                     .acceleration = 6,
                     .height = 1.2F,
                     .slow_radius = 0.6F,
                     .profile = {.radius = 0.35F,
                                 .costs = {{"Exposed", 8}, {"Cover", 0.4F}, {"Door", 2}},
                                 .exposure = 3.5F},
                     .label = "Sneaker",
                     .description = "Slow, and keeps to walls and cover.",
                     .tags = {"stealth", "thief", "cautious", "cover", "spy", "assassin"},
                     .color = 0x9A63D8});
  define("climber",
         {.speed = 3.3F,
          .acceleration = 10,
          .climb_speed = 3.5F,
          .jump_speed = 6,
          .profile = {.radius = 0.35F,
                      .costs = {{"Ladder", 0.12F}, {"Jump", 0.15F}, {"Ramp", 1.8F}, {"Stairs", 1.8F}}},
          .label = "Climber",
          .description = "Prefers ladders and jumps to a walk, and is quick on both.",
          .tags = {"parkour", "monkey", "spider", "agile", "acrobat", "vertical"},
          .color = 0xF277B5});

  constexpr std::array<std::string_view, 10> labels{"Ramp", "Stairs", "Ladder", "Jump",    "Teleport",
                                                    "Door", "Lift",   "Danger", "Exposed", "Cover"};
  NameList built_in;
  built_in.define(NameKind::label, labels);
  names->enter(built_in, "crowd");
}

Result<void> Crowd::define_style(const Name& name, const MoveStyle& style) {
  WITS_TRY(validate("name", name, limits::name));
  WITS_TRY(validate(style));
  const std::uint64_t hash = hash_of(Vector<Named<MoveStyle>>{{name, style}});
  const DefinedStyle defined{style, name, concat("style/", name), hash};
  WITS_TRY(nav.define_profile(defined.nav_profile, defined.profile));
  stage.note_redefinition(this);
  if (const Shared<DefinedStyle>* old = styles.find(name)) {
    styles_hash -= (*old)->hash;
    **old = defined;
    refit_agents(**old);
  } else {
    WITS_TRY(styles.add(name, make_shared_object<DefinedStyle>(defined)));
  }
  styles_hash += defined.hash;
  return {};
}

void Crowd::refit_agents(const DefinedStyle& style) {
  walkers.for_each(stage.entities(), [&](EntityId entity, Walker& walker) {
    if (walker.style != &style) return;
    dress(entity, walker);
    restyle(walker);
  });
}

void Crowd::dress(EntityId entity, const Walker& walker) {
  const NavAgentOptions& own = walker.agent.options;
  if (own.own_body) return;
  const MoveStyle& style = *walker.style;
  Vehicle& body = stage.entities()[entity];
  body.mass = style.mass;
  body.max_speed = own.speed.value_or(style.speed);
  // One that is made faster gets up to speed as soon.
  body.max_force = style.mass * style.acceleration *
                   (style.speed > 0 ? math::larger(body.max_speed / style.speed, 1.0F) : 1);
  body.max_turn_rate = own.turn_rate.value_or(style.turn_rate);
  body.bounding_radius = own.radius.value_or(style.profile.radius);
}

void Crowd::restyle(Walker& walker) {
  walker.is_placed = false;
  walker.flocking = {};
  if (walker.flies() && walker.is_off_footing()) walker.passage = Passage::none;
  if (walker.flies() && walker.agent.order != MoveOrder::follow_route && !walker.agent.options.remote)
    walker.drop_route();
  if (walker.is_under_way()) walker.plan_now = Replan::style_changed;
  walker.lookout.reset();
  if (walker.agent.status != TripStatus::unreachable || walker.is_retrying) return;
  walker.plan_soon = Replan::style_changed;
  walker.plan_wait = 0;
}

namespace {

/// Reads one entry of a file, which starts from its `base`.
void read_derived_style(Archive& archive, const Name& name, StyleSet& styles) {
  Name base = "walker";
  archive.field("base", base, limits::name);
  const auto found = styles.find(base);
  if (found == styles.end()) {
    NearestName nearest(base);
    for (const auto& known : styles) nearest.consider(known.first);
    return archive.refuse(ErrorCode::unknown_name, "base", nearest.unknown("style"));
  }
  MoveStyle style = found->second;
  style.fields(archive);
  // Prices add to those of the base, where a list replaces it.
  for (const Named<float>& cost : found->second.profile.costs) {
    if (std::ranges::count(style.profile.costs, cost.name, &Named<float>::name) == 0)
      style.profile.costs.push_back(cost);
  }
  Result<void> valid = validate(style);
  if (valid) valid = validate("name", name, limits::name);
  if (!valid) return archive.refuse(valid.error().code, {}, valid.error().message);
  styles[name] = std::move(style);
}

void read_style_table(Archive& archive, StyleSet& styles) {
  constexpr std::size_t max_styles_in_file = 4096;
  const Value* header = archive.source("schema");
  const bool has_header = header != nullptr && !header->is_object();
  if (has_header) archive.format(MoveStyle::schema, 1);
  std::size_t count = 0;
  for (const Value::Member* member : bases_first(archive.source()->members(), "walker")) {
    const Name& name = member->name;
    if (name == "$schema" || (has_header && (same_key(name, "schema") || same_key(name, "version"))))
      continue;
    if (same_key(name, "names") && member->value.is_array()) {
      Vector<Name> meant;
      list_declared_names(archive, meant);
    } else if (++count > max_styles_in_file) {
      return archive.refuse(ErrorCode::limit_exceeded, {},
                            concat("a file holds at most ", max_styles_in_file, " styles"));
    } else {
      archive.require(!name.empty(), {}, "a style needs a name");
      archive.object(name, [&] { read_derived_style(archive, name, styles); });
    }
  }
}

Result<void> load_style_file(Crowd& crowd, const Value& tree, const Name& file) {
  StyleSet present;
  for (const auto& [name, style] : crowd.styles.entries()) present.emplace(name, *style);
  const auto change = [tree, file](StyleSet& styles) -> Result<void> {
    WITS_TRY(read_tree(tree, {.file = file, .authored = true}, [&](Archive& archive) {
      archive.as_object([&] { read_style_table(archive, styles); });
    }));
    return {};
  };
  const Result<StyleSet> next = crowd.style_layers.with_file(file, change, present);
  WITS_TRY(next);
  NameList names;
  note_styles(names, Trail(&tree, file));
  const Name last = tree.members().empty() ? Name{} : tree.members().back().name;
  WITS_TRY(crowd.names->admit(names, file.empty() ? concat("style/", last) : concat("styles/", file)));
  crowd.stage.note_redefinition(&crowd);
  crowd.style_layers.keep_file(file, change, present);
  for (const auto& [name, style] : *next) {
    const auto old = present.find(name);
    if (old == present.end() || hash_of(old->second) != hash_of(style))
      crowd.define_style(name, style).value();
  }
  return {};
}

}  // namespace

}  // namespace detail

Result<void> CrowdSystem::define_style(const Name& name, const MoveStyle& style) {
  WITS_TRY(validate("name", name, limits::name));
  WITS_TRY(validate(style));
  const Value listing = to_value(style.profile);
  detail::NameList labels;
  labels.note(detail::Trail(&listing), detail::style_label_names);
  WITS_TRY(crowd_->names->admit(labels, detail::concat("style/", name)));
  crowd_->style_layers.keep_call(name, [name, style](detail::StyleSet& styles) -> Result<void> {
    styles[name] = style;
    return {};
  });
  return crowd_->define_style(name, style);
}

Result<void> CrowdSystem::load_styles(std::string_view json, std::string_view file) {
  const Result<Value> tree = parse_json(json, {.file = file, .authored = true});
  WITS_TRY(tree);
  return load_styles_value(*tree, file);
}

void CrowdSystem::load_styles(Archive& archive) {
  const Result<void> loaded = load_styles_value(*archive.source());
  if (!loaded) archive.refuse(loaded.error().code, loaded.error().place.path, loaded.error().cause);
}

Result<void> CrowdSystem::load_styles_value(const Value& tree, std::string_view file) {
  return detail::load_style_file(*crowd_, tree, file);
}

void CrowdSystem::definitions(Archive& archive) {
  if (!archive.is_validating()) return archive.value(crowd_->styles_hash);
  if (archive.is_loading()) crowd_->names->close();
  detail::list_definitions(
      archive, "styles", crowd_->styles,
      [](const Shared<detail::DefinedStyle>& style) -> const MoveStyle& { return *style; },
      [&](const Name& named, const MoveStyle& style) {
        const MoveStyle* known = find_style(named);
        return known != nullptr && hash_of(*known) == hash_of(style) ? Result<void>{}
                                                                     : define_style(named, style);
      });
}

const MoveStyle* CrowdSystem::find_style(std::string_view name) const {
  const Shared<detail::DefinedStyle>* style = crowd_->styles.find(name);
  return style != nullptr ? style->get() : nullptr;
}

Vector<Name> CrowdSystem::style_names() const {
  Vector<Name> names;
  for (const auto& [named, style] : crowd_->styles.entries()) names.push_back(named);
  return names;
}

}  // namespace wits
