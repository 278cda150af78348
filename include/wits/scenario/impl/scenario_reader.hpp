#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/actions/catalog.hpp>
#include <wits/brains/detail/paths.hpp>
#include <wits/core/detail/float_mode.hpp>
#include <wits/core/level_of_detail.hpp>
#include <wits/nav/nav_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/scenario/detail/review.hpp>
#include <wits/scenario/detail/scatter.hpp>
#include <wits/scenario/detail/scenario_system.hpp>
#include <wits/steering/steering_system.hpp>

namespace wits {
namespace detail {

/// 0 for anything else.
inline std::uint64_t whole_number(const Value& given) {
  const Result<std::uint64_t> number = from_value<std::uint64_t>(given, {.authored = true});
  return number ? *number : 0;
}

/// Reads a scenario in one pass over its fields, building the world as it goes.
class ScenarioReader {
 public:
  explicit ScenarioReader(const ScenarioOptions& options, const ScenarioKinds& kinds)
      : options_(options), kinds_(kinds), library_(make_shared_object<BrainLibrary>(kinds.library)) {
    for (const auto& [name, task] : kinds.tasks.entries()) (void)library_->add_task(name, task);
    actions::add_ready_made(*library_);
  }

  Result<Scenario> read(std::string_view bytes, Scenario::Review review) {
    const ParseOptions parsing{.file = options_.file,
                               .authored = true,
                               .max_bytes = Scenario::max_bytes,
                               .find_entity = find_agent_};
    const Result<Value> tree = parse_json(bytes, parsing);
    WITS_TRY(tree);
    const auto visit = [&](Archive& archive) { archive.as_object([&] { list(archive); }); };
    const Result<LoadReport> read = detail::read_tree(*tree, parsing, visit);
    WITS_TRY(in_other_file_);
    WITS_TRY(read);
    pause_.reset();
    if (review == Scenario::Review::skipped) {
      NameBook::of(world())->close();
    } else {
      const Trail root(&*tree, options_.file);
      const auto find_agents = [this](const Value& id) { return *ids_->find(id); };
      WITS_TRY(ScenarioReview(root, setup(), find_agents, brains_)
                   .run(math::larger(scenario_.ticks_, options_.last_tick), options_.map_file.empty()));
    }
    return std::move(scenario_);
  }

 private:
  World& world() { return *scenario_.world_; }
  ScenarioSetup setup(const Name& entry = {}) {
    const auto read_brain = [this, entry](Archive& archive) {
      BrainSummary summary;
      Task brain = library_->read_brain(archive, {options_.file, options_.read_file, find_agent_}, &summary);
      brains_.push_back({entry, std::move(summary)});
      return brain;
    };
    return {world(),
            *scenario_.level_,
            kinds_,
            entry,
            options_.file,
            options_.read_file,
            read_later_level_,
            read_brain,
            &library_->tasks(),
            [this](const Value& brain) { return maker_of(brain); }};
  }

  [[nodiscard]] BrainRegistry::Maker maker_of(const Value& brain) const {
    return [brain, library = library_, file = Name(options_.file),
            find_agent = find_agent_](const FileResolver& read_file) -> Result<Task> {
      Task task;
      WITS_TRY(read_tree(brain, {.file = file, .authored = true}, [&](Archive& archive) {
        task = library->read_brain(archive, {file, read_file, find_agent});
      }));
      return task;
    };
  }

  void list(Archive& archive) {
    archive.format(Scenario::schema, 1);
    Name ignored;
    archive.field("title", scenario_.title_);
    archive.field("description", ignored);
    Vector<Name> meant;
    list_declared_names(archive, meant);
    std::uint64_t seed = 1;
    archive.field("seed", seed);
    archive.field("dt", scenario_.dt_, Limits::above(0, step_limits.high));
    archive.field("ticks", scenario_.ticks_, Limits::between(0, 1e12));
    scenario_.level_ = make_shared_object<Level>();
    read_map(archive);
    if (!archive.ok()) return;

    scenario_.world_ = make_shared_object<World>(
        WorldOptions{options_.seed.value_or(seed), options_.parallel_for, options_.max_vector_lanes});
    scenario_.system_ = &world().add_system<detail::ScenarioSystem>();
    // The review judges all of the names together, so that their order does not count.
    pause_.emplace(*NameBook::of(world()));
    each_element(archive, "agents", [&] { declare(archive); }, Scenario::max_agents);
    archive.member("styles", limits::any, [&] { insist(archive, read_styles(*archive.source(), setup())); });
    archive.member("species", limits::any, [&] { load_species(archive); });
    read_factions(archive, setup());
    each_object(archive, "places", [&] { read_spot(archive, setup()); });
    each_object(archive, "agents", [&] { read_agent(archive); });
    read_links_and_zones(archive, setup());
    read_obstacles(archive);
    archive.object("detail", [&] { read_detail(archive); });
    each_object(archive, "script", [&] { read_script_line(archive); });
    std::ranges::sort(scenario_.system_->script, {},
                      [](const auto& line) { return std::pair(line.tick, line.order); });
    each_object(archive, "expect", [&] { read_expectation(archive); }, 10000);
  }

  template <class Each>
  static void each_element(Archive& archive, std::string_view key, Each each, std::size_t most) {
    archive.list(key, 0, [](std::size_t) {}, [&](std::size_t) { each(); }, limits::any.at_most_count(most));
  }

  template <class Each>
  static void each_object(Archive& archive, std::string_view key, Each each,
                          std::size_t most = Scenario::max_agents) {
    each_element(archive, key, [&] { archive.as_object(each); }, most);
  }

  /// For a refusal that has a place of its own, which may be in another file.
  void insist(Archive& archive, const Result<void>& done) {
    if (done) return;
    in_other_file_ = done;
    archive.refuse(done.error().code, {}, done.error().cause);
  }

  void read_map(Archive& archive) {
    Name file;
    Vector<Name> rows;
    LevelSource& source = map_source_;
    source = {.options_file = options_.file, .read_file = options_.read_file};
    archive.member("map", limits::any, [&] {
      if (!archive.present(false)) return;
      archive.as_object([&] {
        archive.field("rows", rows);
        archive.field("file", file, rows.empty() ? limits::name.required() : limits::name);
        archive.field("cell_size", source.cell_size, Limits::between(0.001, 1e6));
        archive.field("options", source.options);
        archive.require(rows.empty() || file.empty(), "rows", "cannot be given with \"file\"");
        if (!archive.ok() || !options_.map_file.empty()) return;
        if (rows.empty()) return load_map(archive, path_beside(options_.file, file), source);
        Result<Grid> grid = Grid::from_rows(rows, {.cell_size = source.cell_size.value_or(1)});
        if (!grid) return archive.refuse(grid.error().code, "rows", grid.error().message);
        *scenario_.level_ = Level::of(std::move(*grid));
      });
    });
    // The scenario's options are for its own map's format.
    LevelSource other = source;
    other.options = {};
    if (archive.ok() && !options_.map_file.empty()) load_map(archive, std::string(options_.map_file), other);
  }

  [[nodiscard]] Result<Level> read_level(const LevelSource& source) const {
    return options_.read_level ? options_.read_level(source) : read_grid_level(source);
  }

  /// A script may go back and forth between a few files, and each is read once.
  Result<Level> read_later_level(std::string_view relative, const Value* options) {
    const std::string path = path_beside(options_.file, relative);
    LevelSource source = map_source_;
    if (options != nullptr) source.options = *options;
    const Name key = detail::concat(source.options.to_json(), path);
    if (const Level* known = later_levels_.find(key)) return *known;
    const Result<std::string> bytes = read_named_file(options_.read_file, path);
    WITS_TRY(bytes);
    source.bytes = *bytes;
    source.file = path;
    Result<Level> level = read_level(source);
    if (level) WITS_TRY(later_levels_.add(key, *level));
    return level;
  }

  void load_map(Archive& archive, const std::string& path, LevelSource source) {
    const bool is_own = options_.map_file.empty() || !options_.read_file;
    const Result<std::string> bytes =
        is_own ? read_named_file(options_.read_file, path) : options_.read_file(path);
    if (!bytes && is_own) return refuse_unless(archive, "file", bytes.error());
    if (bytes) {
      source.bytes = *bytes;
      source.file = path;
    }
    Result<Level> level = bytes ? read_level(source) : bytes.error();
    if (level) {
      *scenario_.level_ = std::move(*level);
    } else {
      insist(archive, level.error());
    }
  }

  /// They are given in place, or by the name of their file.
  void load_species(Archive& archive) {
    Result<Value> tree = *archive.source();
    std::string file(options_.file);
    if (tree->is_string()) {
      file = path_beside(options_.file, tree->as_string());
      const Result<std::string> bytes = read_named_file(options_.read_file, file);
      if (!bytes) return refuse_unless(archive, {}, bytes.error());
      tree = parse_json(*bytes, {.file = file, .authored = true});
    }
    insist(archive, tree ? read_species(*tree, file, setup()) : tree.error());
  }

  /// Makes every agent's entity before any is read, so that one may name another that comes later.
  void declare(Archive& archive) {
    archive.require(archive.source()->is_object(), {}, "must be an object");
    const Value* given_count = archive.source("count");
    // A bad count is refused when the agent is read.
    std::optional<std::uint32_t> count;
    if (given_count != nullptr)
      count = static_cast<std::uint32_t>(
          std::min<std::uint64_t>(whole_number(*given_count), Scenario::max_agents + 1));
    const Name id = id_text(archive.source("id")).value_or(Name{});
    archive.require(archive.source("id") != nullptr, {}, "the key \"id\" is missing");
    archive.require(!id.empty(), "id", "must be a string that is not empty");
    const std::uint32_t first = world().entities().slot_count();
    const std::uint32_t most = math::smaller(options_.max_agents, Scenario::max_agents);
    if (first + count.value_or(1) > most) {
      archive.refuse(ErrorCode::limit_exceeded, "count",
                     detail::concat("a scenario holds at most ", most, " agents"));
    }
    const auto claim = [&](const AgentRange& range) {
      if (ids_->add(range)) return;
      archive.refuse(ErrorCode::duplicate, "id",
                     detail::concat("another agent has the id ", detail::quote(range.id)));
    };
    claim({id, first, count.value_or(1)});
    for (std::uint32_t member = 0; member < count.value_or(1) && archive.ok(); ++member) {
      const Name name = count ? Name(detail::concat(id, '-', member + 1)) : id;
      if (count) claim({name, first + member, 1});
      world().entities().add({.name = name}).value();
      scenario_.system_->declared.push_back(name);
    }
  }

  /// A place is `[x, y, z]`, a point that the map names, or an agent placed before `before_index`.
  std::optional<Vec3> read_place(Archive& archive, std::string_view key, std::uint32_t before_index) {
    std::optional<Vec3> place;
    archive.member(key, limits::any, [&] {
      if (!archive.source()->is_string()) return archive.value(place, limits::coordinate);
      const auto& points = scenario_.level_->points;
      const auto point = std::ranges::find(points, archive.source()->as_string(), &Named<Vec3>::name);
      if (point != points.end()) {
        place = point->value;
        return;
      }
      EntityId agent;
      archive.value(agent);
      archive.require(agent.index < before_index, {},
                      "must name an agent that is listed earlier, or a point on the map");
      if (archive.ok()) place = world().entities()[agent].position;
    });
    return place;
  }

  Vector<Vec3> read_places(Archive& archive, const AgentRange& range, Random& random) {
    const std::optional<Vec3> position = read_place(archive, "position", range.first_index);
    std::optional<Scatter> scatter;
    archive.object("scatter", [&] {
      scatter = {.center = read_place(archive, "around", range.first_index)};
      archive.field("radius", scatter->radius, Limits::between(0, 1e6));
      archive.field("min_radius", scatter->min_radius, Limits::between(0, scatter->radius.value_or(1e6F)));
      archive.field("height", scatter->height, Limits::between(-1e6, 1e6));
      archive.require(
          scatter->center || !scenario_.level_->map || (!scatter->radius && scatter->min_radius == 0), {},
          "on a map, a radius needs a place to be \"around\"");
    });
    archive.require(!position || !scatter, "scatter", "cannot be given with \"position\"");
    if (!scatter || !archive.ok()) return Vector<Vec3>(range.count, position.value_or(Vec3{}));
    if (!scatterer_) scatterer_.emplace(*scenario_.level_);
    Result<Vector<Vec3>> places = scatterer_->places(*scatter, range.count, random);
    if (places) return std::move(*places);
    archive.refuse(places.error().code, "scatter", places.error().cause);
    return {};
  }

  void read_agent(Archive& archive) {
    archive.member("id", limits::any, [] {});
    std::uint32_t count = 1;
    archive.field("count", count);
    const AgentRange range = *ids_->find(*archive.source("id"));
    Name kind = "vehicle";
    archive.field("kind", kind);
    const AgentReader* reader = kinds_.agents.find(kind);
    if (reader == nullptr)
      return archive.refuse(ErrorCode::unknown_name, "kind", kinds_.agents.unknown(kind));

    Random random = world().random_for({}, range.id);
    const Vector<Vec3> places = read_places(archive, range, random);
    std::optional<Vec3> heading;
    archive.field("heading", heading, limits::coordinate);
    archive.require(!heading || length_squared(*heading) > 1e-30F, "heading", "must not be zero");
    const bool is_scattered = archive.source("scatter") != nullptr;
    const AgentMaker make = (*reader)(archive, setup(range.id));
    for (std::uint32_t member = 0; member < range.count && archive.ok(); ++member) {
      const EntityId entity = world().entities().id_at(range.first_index + member);
      Vehicle& body = world().entities()[entity];
      body.position = places[member];
      if (heading || is_scattered)
        body.heading = heading ? unit(*heading) : direction_of_yaw(random.between(0, math::two_pi));
      Result<void> made = validate(body);
      if (made) made = make(entity);
      refuse_unless(archive, {}, made);
    }
  }

  void read_obstacles(Archive& archive) {
    Vector<Zone> zones;
    each_object(
        archive, "obstacles",
        [&] {
          Vehicle body{.active = false};
          archive.field("position", body.position, limits::coordinate.required());
          archive.field("radius", body.bounding_radius, limits::distance.required());
          if (!archive.ok()) return;
          const EntityId obstacle = *world().entities().add(body);
          world().add_system<SteeringSystem>().add_obstacle(obstacle).value();
          if (body.bounding_radius == 0) return;
          zones.push_back({.id = detail::concat("obstacle/", obstacle.index),
                           .kind = ZoneKind::obstacle,
                           .center = body.position,
                           .radius = body.bounding_radius,
                           .half_height = body.bounding_radius});
        },
        ZoneSet::max_zones);
    NavSystem* nav = world().find<NavSystem>();
    if (nav != nullptr && archive.ok()) refuse_unless(archive, "obstacles", nav->set_zones(zones));
  }

  void read_detail(Archive& archive) {
    auto& slowing = world().add_system<LevelOfDetail>();
    Vector<DetailLevel> levels(slowing.levels().begin(), slowing.levels().end());
    Vector<EntityId> viewers;
    Vector<EntityId> exempt;
    archive.field("levels", levels);
    archive.field("viewers", viewers, limits::any.at_most_count(LevelOfDetail::max_viewers).required());
    archive.field("exempt", exempt);
    const auto apply = [&]() -> Result<void> {
      for (const EntityId viewer : viewers) WITS_TRY(slowing.add_viewer(viewer));
      for (const EntityId agent : exempt) WITS_TRY(slowing.set_exempt(agent, true));
      return slowing.set_levels(levels);
    };
    if (archive.ok()) refuse_unless(archive, {}, apply());
  }

  void read_script_line(Archive& archive) {
    detail::ScenarioSystem::ScriptLine line{.order = scenario_.system_->script.size(),
                                            .place = archive.place()};
    Name action;
    archive.field("tick", line.tick, Limits::at_least(0).required());
    line.tick = math::larger<std::uint64_t>(line.tick, 1);
    archive.field("do", action, limits::name.required());
    const ScriptReader* reader = kinds_.script.find(action);
    if (reader == nullptr)
      return archive.refuse(ErrorCode::unknown_name, "do", kinds_.script.unknown(action));
    line.action = (*reader)(archive, setup());
    scenario_.system_->script.push_back(std::move(line));
  }

  void read_expectation(Archive& archive) {
    Expectation expectation{.by_tick = scenario_.ticks_};
    expectation.read(archive, [&](std::string_view key) {
      std::optional<AgentRange> found;
      archive.member(key, limits::any, [&] {
        const Result<AgentRange> range = ids_->find(*archive.source());
        if (!range) return archive.refuse(range.error().code, {}, range.error().cause);
        found = *range;
      });
      return found;
    });
    scenario_.system_->expect(std::move(expectation));
  }

  const ScenarioOptions& options_;
  const ScenarioKinds& kinds_;
  Shared<BrainLibrary> library_;
  Vector<Named<BrainSummary>> brains_;  ///< by the id of the entry that has each
  Scenario scenario_;
  std::optional<Scatterer> scatterer_;
  std::optional<NameBook::Pause> pause_;
  Shared<AgentIds> ids_ = make_shared_object<AgentIds>();
  Function<Result<EntityId>(const Value&)> find_agent_ = [ids = ids_](const Value& id) {
    return ids->find_one(id);
  };
  Result<void> in_other_file_;
  LevelSource map_source_;  ///< without the file
  Registry<Level> later_levels_;
  decltype(ScenarioSetup::read_level) read_later_level_ =
      [this](std::string_view relative, const Value* options) { return read_later_level(relative, options); };
};

}  // namespace detail

WITS_IMPL std::string ScenarioSetup::path_of(std::string_view relative) const {
  return detail::path_beside(file, relative);
}

WITS_IMPL Result<Scenario> Scenario::build(std::string_view bytes, const ScenarioOptions& options,
                                           Review review) {
  const detail::StandardFloatMode mode;
  if (options.kinds != nullptr) return detail::ScenarioReader(options, *options.kinds).read(bytes, review);
  return detail::ScenarioReader(options, ScenarioKinds()).read(bytes, review);
}

}  // namespace wits
