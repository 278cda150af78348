#pragma once

#include <string_view>
#include <utility>
#include <wits/kits/creatures/detail/creatures.hpp>

namespace wits {

WITS_IMPL Result<void> CreatureSystem::teach(EntityId creature, std::string_view action) {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  const detail::creature::Glance glance(*creatures_, creature, **mind);
  detail::creature::Breed& breed = *(*mind)->breed;
  return breed.policy.add_example(creatures_->features_of(glance.outlook, breed), action);
}

WITS_IMPL Result<double> CreatureSystem::learn(std::string_view species) {
  const Result<detail::creature::Breed*> breed = creatures_->expect_breed(species);
  WITS_TRY(breed);
  return (*breed)->policy.train(creatures_->stage.random_for({}, (*breed)->senses).next_uint32());
}

WITS_IMPL Result<void> CreatureSystem::unlearn(std::string_view species) {
  const Result<detail::creature::Breed*> breed = creatures_->expect_breed(species);
  WITS_TRY(breed);
  (*breed)->policy.unlearn();
  return {};
}

WITS_IMPL const LearnedPolicy* CreatureSystem::policy(std::string_view species) const {
  const detail::creature::Breed* breed = creatures_->find_breed(species);
  return breed != nullptr ? &breed->policy : nullptr;
}

WITS_IMPL Result<void> CreatureSystem::set_policy(std::string_view species, LearnedPolicy policy) {
  const Result<detail::creature::Breed*> breed = creatures_->expect_breed(species);
  WITS_TRY(breed);
  const auto expect_same = [&](std::string_view key, const Vector<Name>& given,
                               const Vector<Name>& own) -> Result<void> {
    if (given == own) return {};
    return Error(ErrorCode::conflict, key,
                 detail::concat("the policy has ", to_json(given), ", but ", detail::quote(species), " has ",
                                to_json(own)));
  };
  WITS_TRY(expect_same("features", policy.features(), (*breed)->policy.features()));
  WITS_TRY(expect_same("actions", policy.actions(), (*breed)->policy.actions()));
  (*breed)->policy = std::move(policy);
  return {};
}

}  // namespace wits
