#pragma once

#include <utility>
#include <wits/core/entity_manager.hpp>

namespace wits::detail {

/// Adds a body and calls `enlist(entity)`. If that refuses, the body goes again.
template <class Enlist>
Result<EntityId> spawn(EntityManager& entities, Vehicle body, Enlist enlist) {
  Result<EntityId> entity = entities.add(std::move(body));
  WITS_TRY(entity);
  if (const Result<void> enlisted = enlist(*entity); !enlisted) {
    entities.remove(*entity);
    return enlisted.error();
  }
  return entity;
}

}  // namespace wits::detail
