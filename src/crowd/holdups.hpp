#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "throng.hpp"

namespace wits::detail {

class Crowd;

enum class HoldupKind : std::uint8_t {
  plug,   ///< a body that cannot be moved or walked round, or a door that is held closed
  queue,  ///< a place that many wait to pass
  bend,   ///< a turn that a vehicle can make only by going to and fro
};
constexpr std::array<std::string_view, 3> enum_names(HoldupKind /*kind*/) {
  return {"plug", "queue", "bend"};
}

/// A place where routes lose time. Times are in seconds.
struct Holdup {
  HoldupKind kind = HoldupKind::plug;
  Vec3 center{};
  float radius = 0;      ///< metres: the body's, or else within which a route goes through it
  float least_size = 0;  ///< the least radius that a plug stops, or turning radius that a bend does
  EntityId body{};
  Name door{};
  float age = 0;
  float headway = 0;    ///< between two who pass a queue's head
  float wait = 0;       ///< at the back of a queue
  float ask_wait = 0;   ///< until another in a queue thinks of a different way
  float ask_pause = 0;  ///< the same after the next who finds none

  void fields(Archive& archive);
};

/// What the crowd knows that a map does not, as tolls for its routes.
class Holdups {
 public:
  /// The agent is stopped by this body, and has no short way round.
  void note_plug(const Throng& throng, std::uint32_t index, std::uint32_t blocker);
  /// An agent waits at this door, which is held closed. `radius` is in metres.
  void note_closed_door(const Name& door, Vec3 center, float radius);
  /// The agent is slowed by others. Measures the place that it is making for, if that is new.
  void note_crowding(const Throng& throng, std::uint32_t index);
  /// Notes the tight turns on a vehicle's new route. Returns whether any was not known.
  bool note_bends(const Walker& walker, const Footing& footing, float radius);
  /// Forgets what is over, and has agents plan again where that may pay.
  void update(const Throng& throng, const Crowd& crowd, float seconds);
  void forget_bends();

  /// Fills in the tolls for a search that an agent at `position` is about to ask for.
  void price(const Walker& walker, const Vehicle& body, Replan reason, Vector<NavToll>& tolls) const;
  /// Whether a route that was asked for because of holdups misses one that the present route meets.
  bool is_relief(Walker& walker, const Vehicle& body, const NavPath& path);
  /// What has plugged its route for as long as anyone's patience lasts, with no way round; or null.
  [[nodiscard]] const Holdup* lasting_plug(const Walker& walker, const Mover& mover) const;
  /// The door that is held closed on its way, or beside one that has given up; or an empty name.
  [[nodiscard]] Name closed_door(const Walker& walker, const Vehicle& body) const;

  void fields(Archive& archive);

 private:
  void add(const Holdup& holdup);
  /// Returns whether it is still a queue.
  bool count_queue(const Throng& throng, Holdup& queue, bool may_ask);

  Vector<Holdup> all_;      ///< the oldest first
  float search_pause_ = 0;  ///< seconds until anyone may think of a different way, so that it costs little
};

}  // namespace wits::detail
