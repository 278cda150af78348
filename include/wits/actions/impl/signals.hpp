#pragma once

#include <wits/actions/signals.hpp>

namespace wits::actions {

WITS_IMPL Status Raise::update(const TaskContext& context) const {
  const Focus about = subject.resolve(context);
  const Vec3 where = subject.target.value_or(context.body().position);
  return context.stage->raise({event, context.self, about.entity, where, detail, amount}) ? Status::succeeded
                                                                                          : Status::failed;
}

WITS_IMPL void Raise::fields(Archive& archive) {
  archive.field("event", event, limits::name.required().about("The name of the event."));
  subject.list(archive);
  archive.field("detail", detail, limits::any.about("A word that the event carries."));
  archive.field("amount", amount, limits::any.about("A number that the event carries."));
}

WITS_IMPL Status Send::update(const TaskContext& context) const {
  const auto send_to = [&](EntityId receiver) {
    (void)context.stage->send({message, context.self, receiver, data}, delay);
  };
  if (other || to == Audience::subject) {
    const EntityId receiver = Subject{other}.resolve(context).entity;
    if (!receiver) return detail::fail(context, detail::no_subject);
    send_to(receiver);
  } else if (to == Audience::game || to == Audience::self) {
    send_to(to == Audience::self ? context.self : EntityId{});
  } else if (auto* characters = context.find<CharacterSystem>(); characters == nullptr) {
    return detail::fail(context, detail::no_character);
  } else if (to == Audience::friends) {
    characters->for_each_friend(context.self, range, send_to);
  } else if (const Squad* squad = characters->squads().squad_of(context.self)) {
    for (const SquadMember& member : squad->members) {
      if (member.entity != context.self) send_to(member.entity);
    }
  }
  return Status::succeeded;
}

WITS_IMPL void Send::fields(Archive& archive) {
  archive.field("message", message, limits::name.required().about("The name of the message."));
  archive.field("to", to, limits::any.about("Who gets it. The subject is the present enemy."));
  archive.field("other", other, limits::any.about("One entity to send it to, in place of those."));
  archive.field("range", range, limits::distance.about("How near friends must be to get it."));
  archive.field("delay", delay, Limits::between(0, 1e15).in("seconds").about("How long it takes to arrive."));
}

WITS_IMPL void Send::parameters(Archive& archive) {
  fields(archive);
  archive.field("data", data, limits::any.about("Any JSON that the message carries."));
}

WITS_IMPL Status MakeNoise::update(const TaskContext& context) const {
  auto* perception = context.find<PerceptionSystem>();
  if (perception != nullptr) {
    (void)perception->make_noise(
        {.position = context.body().position, .kind = noise, .source = context.self, .range = range});
  }
  return Status::succeeded;
}

WITS_IMPL void MakeNoise::fields(Archive& archive) {
  archive.field("kind", noise, limits::name.about("The kind of noise."));
  archive.field("range", range, Limits::above(0, 1e9).in("metres").about("How far it carries."));
}

WITS_IMPL Status AlertFriends::update(const TaskContext& context) const {
  const Character* self = detail::character_of(context);
  if (self == nullptr) return detail::fail(context, detail::no_character);
  const Focus enemy = self->knows.enemy;
  if (!enemy.position) return detail::fail(context, detail::no_subject);
  // Passing on what it was told would keep an alarm alive for ever.
  if (self->knows.lead == Lead::game && !enemy.is_known) return Status::succeeded;
  auto& characters = context.get<CharacterSystem>();
  const EntityId who = characters.is_alive(enemy.entity) ? enemy.entity : EntityId{};
  characters.for_each_friend(context.self, range, [&](EntityId ally) {
    if (characters.find(ally)->knows.news_at < self->knows.news_at)
      characters.alert(ally, *enemy.position, who).value();
  });
  return Status::succeeded;
}

WITS_IMPL void AlertFriends::fields(Archive& archive) {
  archive.field("range", range, limits::distance.about("How near friends must be to be told."));
}

}  // namespace wits::actions
