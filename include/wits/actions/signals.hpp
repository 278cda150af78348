#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/actions/subject.hpp>

/// The actions that tell the game or other agents something. All but `AwaitMessage` succeed at once.
namespace wits::actions {

/// Raises an event of the game's, with the subject as its `other`.
struct Raise {
  static constexpr std::string_view kind = "raise";

  Name event{};  ///< not empty
  Subject subject{};
  Name detail{};
  double amount = 0;

  [[nodiscard]] Status update(const TaskContext& context) const;
  void fields(Archive& archive);
};

enum class Audience : std::uint8_t { game, self, subject, squad, friends };

constexpr std::array<std::string_view, 5> enum_names(Audience /*audience*/) {
  return {"game", "self", "subject", "squad", "friends"};
}

/// Sends a message. It fails if it is for a subject that is gone.
struct Send {
  static constexpr std::string_view kind = "send";

  Name message{};  ///< not empty
  Audience to = Audience::game;
  EntityId other{};  ///< whom it is for, whatever `to` says
  float range = 15;  ///< metres, 0 or more, within which friends get it
  double delay = 0;  ///< seconds, 0 to 10¹⁵
  Value data{};

  [[nodiscard]] Status update(const TaskContext& context) const;
  /// Its `data` is left out of `fields`, where it would cost each checkpoint an allocation.
  void parameters(Archive& archive);
  void fields(Archive& archive);
};

/// Succeeds once a message has come, and leaves moving to whatever else runs.
struct AwaitMessage {
  static constexpr std::string_view kind = "await_message";

  Name message{};  ///< empty for any
  bool has_come = false;

  [[nodiscard]] Status update(const TaskContext& /*context*/) const {
    return has_come ? Status::succeeded : Status::running;
  }
  bool receive(const TaskContext& /*context*/, const Message& given) {
    const bool is_awaited = message.empty() || given.name == message;
    has_come = has_come || is_awaited;
    return is_awaited;
  }

  void parameters(Archive& archive) {
    archive.field("message", message, limits::any.about("The name of the message. By default, any."));
  }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("has_come", has_come);
  }
};

/// Makes a noise where it stands.
struct MakeNoise {
  static constexpr std::string_view kind = "make_noise";

  Name noise = "noise";  ///< its kind; not empty
  float range = 15;      ///< metres that it carries, above 0

  [[nodiscard]] Status update(const TaskContext& context) const;
  void fields(Archive& archive);
};

/// Tells the characters near it that are friendly to it where its enemy is. It fails if it has none.
struct AlertFriends {
  static constexpr std::string_view kind = "alert_friends";

  float range = 15;  ///< metres, 0 or more

  [[nodiscard]] Status update(const TaskContext& context) const;
  void fields(Archive& archive);
};

}  // namespace wits::actions
