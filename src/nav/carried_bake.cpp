#include "baked_map.hpp"
#include "carried_maps.hpp"

// A baked map travels as what the level answered, and is baked again from that. So whatever a recording
// holds, the map is one that a bake can make.
namespace wits::detail {
namespace {

/// A floor's height, `rise_x` and `rise_z`; and then which floor it joins, counted from 1, in the column
/// towards -x and in that towards -z.
constexpr std::size_t numbers_in_floor = 5;

struct CarriedBake {
  NavBakeOptions options;
  Vector<Vector<float>> columns;  ///< row by row

  void fields(Archive& archive) {
    archive.field("options", options);
    archive.field("columns", columns, Limits::between(-1e10, 1e10));
    archive.require(options.bounds.has_value(), "options", "must have bounds");
    for (const Vector<float>& column : columns) {
      archive.require(column.size() % numbers_in_floor == 0, "columns", "must hold whole floors");
      for (std::size_t at = numbers_in_floor; at < column.size(); at += numbers_in_floor)
        archive.require(column[at - numbers_in_floor] <= column[at], "columns", "must be lowest first");
    }
  }
};

class CarriedSampler final : public Sampler {
 public:
  CarriedSampler(Shared<const CarriedBake> carried, CellFrame frame)
      : carried_(std::move(carried)), frame_(frame) {}

  void sample(GridCell cell, Vector<FloorSample>& floors) override {
    const std::span<const float> numbers = column(cell);
    for (std::size_t at = 0; at < numbers.size(); at += numbers_in_floor)
      floors.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
  }

  bool is_walled(Vec3 from, Vec3 to) override {
    const GridCell here = frame_.nearest_cell(from);
    const GridCell there = frame_.nearest_cell(to);
    const std::span<const float> ours = column(here);
    const std::span<const float> theirs = column(there);
    for (std::size_t at = 0; at < ours.size(); at += numbers_in_floor) {
      const double joined = (ours[at + (there.x < here.x ? 3 : 4)] - 1.0) * numbers_in_floor;
      if (ours[at] == from.y && joined >= 0 && joined < static_cast<double>(theirs.size()))
        return theirs[static_cast<std::size_t>(joined)] != to.y;
    }
    return true;
  }

 private:
  [[nodiscard]] std::span<const float> column(GridCell cell) const {
    const std::size_t index = static_cast<std::size_t>(cell.y) * static_cast<std::size_t>(frame_.width) +
                              static_cast<std::size_t>(cell.x);
    return index < carried_->columns.size() ? carried_->columns[index] : std::span<const float>();
  }

  Shared<const CarriedBake> carried_;
  CellFrame frame_;
};

}  // namespace

Value BakedMap::contents() const {
  if (!is_ready()) return {};
  CarriedBake carried{plan_.options, Vector<Vector<float>>(floors_.starts.size() - 1)};
  carried.options.bounds = plan_.bounds;
  carried.options.spread = 0;
  for (const Floor& floor : floors_.nodes) {
    Vector<float>& column =
        carried.columns[std::size_t{floor.z} * static_cast<std::size_t>(plan_.frame.width) + floor.x];
    column.insert(column.end(), {floor.sample.height, floor.sample.rise_x, floor.sample.rise_z});
    for (const Node joined : {floor.next[2], floor.next[3]})
      column.push_back(
          joined == no_node ? 0 : static_cast<float>(joined - floors_.in(cell_of(joined)).first + 1));
  }
  return Value::object({{"bake", to_value(carried)}});
}

Result<Shared<NavMap>> rebuild_bake(const Value& contents) {
  Result<CarriedBake> read = from_value<CarriedBake>(contents);
  WITS_TRY(read);
  const Shared<const CarriedBake> carried = share(std::move(*read));
  return bake_from(carried->options, *carried->options.bounds,
                   [carried](const BakePlan& plan, std::span<const CellRect>) {
                     return Shared<Sampler>(make_shared_object<CarriedSampler>(carried, plan.frame));
                   });
}

}  // namespace wits::detail
