#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/nav/search.hpp>
#include <wits/tactics/places.hpp>
#include <wits/tactics/sight.hpp>

namespace wits {

/// Who asks, and what a query may look at. Each pointer may be null.
struct QueryContext {
  EntityId self{};
  Vec3 origin{};                    ///< where the asker stands
  std::span<const Vec3> threats{};  ///< where its enemies are
  const PlaceRegistry* places = nullptr;
  const NavMap* map = nullptr;     ///< null is open ground
  const ZoneSet* zones = nullptr;  ///< null is the map's
  float radius = 0.4F;             ///< metres, 0 to 1,000, of the asker
  Random* random = nullptr;        ///< for a query with `slack`; null takes the best
  const NavSystem* nav =
      nullptr;  ///< if set, casts the rays in place of `map`, so that a recording keeps them
};

struct Candidate {
  Vec3 position{};
  Vec3 facing{};    ///< that of its place
  PlaceId place{};  ///< null for a bare point
  double score = 0;
  Name rejected_by{};  ///< the filter that turned it down, or "min_score"

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("facing", facing, limits::coordinate);
    archive.field("place", place);
    archive.field("score", score);
    archive.field("rejected_by", rejected_by);
  }
};

/// Appends candidates.
using CandidateGenerator = Function<void(const QueryContext&, Vector<Candidate>&)>;

struct PositionFilter {
  Name name{};
  Function<bool(const Candidate&, const QueryContext&)> accepts{};
  std::uint32_t cost = 1;  ///< units of the budget for each call, 0 to 10⁶
};

struct PositionScorer {
  Name name{};
  Function<double(const Candidate&, const QueryContext&)> score{};  ///< usually 0 to 1
  double weight = 1;                                                ///< within ±10⁶
  std::uint32_t cost = 1;                                           ///< as a filter's
};

/// A question about where to stand, which agents share. <wits/tactics/query_parts.hpp> has ready parts.
struct PositionQuery {
  Vector<CandidateGenerator> generators{};
  Vector<PositionFilter> filters{};  ///< in order, on every candidate
  Vector<PositionScorer> scorers{};  ///< their weighted sum is the score
  /// Costly filters. They run on the best candidate only, and on the next if it fails.
  Vector<PositionFilter> final_filters{};
  std::optional<double> min_score{};  ///< a score must be strictly above this
  double slack = 0;                   ///< 0 or more: picks at random among scores this near the best
};

enum class QueryStatus : std::uint8_t { idle, running, found, none };
constexpr std::array<std::string_view, 4> enum_names(QueryStatus /*status*/) {
  return {"idle", "running", "found", "none"};
}

/// Runs one query at a time, at once or in slices, and can be saved at any point. Ties go to the candidate
/// generated first. Once warm it allocates nothing.
class PositionSearch {
 public:
  static constexpr std::size_t max_candidates = 65536;  ///< any more are dropped

  /// A whole search. Null if nothing passes; otherwise valid until the next call.
  Result<const Candidate*> find(const PositionQuery& query, const QueryContext& context);

  /// Drops any search in progress, and generates the candidates.
  Result<void> start(const PositionQuery& query, const QueryContext& context);
  /// Judges candidates while `budget` is above 0, and takes their cost from it: 1 each, and that of each
  /// part that ran. So agents can share one counter. The last candidate may take it below 0.
  Result<QueryStatus> resume(const PositionQuery& query, const QueryContext& context, std::int64_t& budget);

  [[nodiscard]] QueryStatus status() const { return status_; }
  /// Null unless the status is `found`.
  [[nodiscard]] const Candidate* best() const {
    return status_ == QueryStatus::found ? &candidates_[best_] : nullptr;
  }
  [[nodiscard]] std::span<const Candidate> candidates() const { return candidates_; }

  void fields(Archive& archive);
  /// The status, the winner, the runners-up, and how many each filter turned down.
  [[nodiscard]] Value explain() const;
  /// On the layer "queries".
  void draw(DebugDraw& draw, EntityId owner = {}) const;

 private:
  void run(const PositionQuery& query, const QueryContext& context, std::int64_t& budget);
  void rank(Vector<std::uint32_t>& ranked) const;
  void pick(const PositionQuery& query, const QueryContext& context, std::int64_t& budget);

  Vector<Candidate> candidates_;
  Vector<std::uint32_t> ranked_;  ///< those still in the running, best last; made again when empty
  std::uint32_t scored_ = 0;
  std::uint32_t best_ = 0;
  QueryStatus status_ = QueryStatus::idle;
};

}  // namespace wits
