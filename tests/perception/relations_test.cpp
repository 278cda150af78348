#include <cstdint>
#include <optional>
#include <wits/perception/relations.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"

using namespace wits;
using test::Has;
using test::refusal;

namespace {

struct Society {
  World world;
  Relations& relations = world.add_system<Relations>();

  EntityId member_of(const Name& group) {
    const EntityId entity = world.entities().add({}).value();
    relations.set_group(entity, group).value();
    return entity;
  }
};

}  // namespace

TEST_CASE("each rule of attitude outranks those after it") {
  Society society;
  Relations& relations = society.relations;
  const EntityId fox = society.member_of("fox");
  const EntityId hen = society.member_of("hen");
  CHECK(relations.attitude(fox, hen) == Attitude::ignore);
  CHECK(relations.is_friendly(fox, society.member_of("fox")));

  REQUIRE_OK(relations.define_group("fox", {.otherwise = Attitude::curious}));
  CHECK(relations.attitude(fox, hen) == Attitude::curious);
  REQUIRE_OK(relations.define_group("fox", {.friends = {"*"}, .hostile_to = {"*"}}));
  CHECK(relations.is_hostile(fox, hen));
  REQUIRE_OK(relations.define_group("fox", {.hunts = {"*"}, .fears = {"hen"}}));
  CHECK(relations.attitude(fox, hen) == Attitude::fear);
  CHECK(relations.attitude(fox, society.member_of("")) == Attitude::prey);

  REQUIRE_OK(relations.set_group_attitude("fox", "hen", Attitude::friendly));
  CHECK(relations.is_friendly(fox, hen));
  CHECK(relations.attitude(hen, fox) == Attitude::ignore);
  REQUIRE_OK(relations.set_team(fox, 1));
  CHECK(relations.relation(fox, hen).rule == AttitudeRule::between_groups);
  REQUIRE_OK(relations.set_team(hen, 2));
  CHECK(relations.is_hostile(fox, hen));
  REQUIRE_OK(relations.set_team(hen, 1));
  CHECK(relations.is_friendly(hen, fox));
  REQUIRE_OK(relations.set_attitude(fox, hen, Attitude::prey));
  CHECK(relations.attitude(fox, hen) == Attitude::prey);

  REQUIRE_OK(relations.set_attitude(fox, hen, std::nullopt));
  REQUIRE_OK(relations.set_team(hen, 0));
  REQUIRE_OK(relations.set_group_attitude("fox", "hen", std::nullopt));
  CHECK(relations.attitude(fox, hen) == Attitude::fear);
}

TEST_CASE("relations survive a save, and do not pass to whoever takes a freed slot") {
  Society society;
  Relations& relations = society.relations;
  const EntityId cat = society.member_of("cat");
  const EntityId dog = society.member_of("dog");
  REQUIRE_OK(relations.set_attitude(cat, dog, Attitude::fear));
  REQUIRE_OK(relations.set_group_attitude("dog", "cat", Attitude::hostile));

  Society loaded;
  REQUIRE_OK(loaded.world.load(society.world.save()));
  CHECK(loaded.world.hash() == society.world.hash());
  CHECK(loaded.relations.attitude(cat, dog) == Attitude::fear);
  CHECK(loaded.relations.is_hostile(dog, cat));
  REQUIRE_OK(loaded.relations.define_group("cat", {.hunts = {"mouse"}}));
  CHECK(loaded.world.load(society.world.save()).value().changed == Vector<Name>{"systems.relations.groups"});

  society.world.entities().remove(dog);
  const EntityId heir = society.member_of("dog");
  REQUIRE(heir.index == dog.index);
  CHECK(relations.attitude(cat, heir) == Attitude::ignore);
  const std::uint64_t before = society.world.hash();
  CHECK(refusal(relations.set_attitude(cat, dog, Attitude::fear)) == Has{"other"});
  CHECK(refusal(relations.set_attitude(cat, heir, static_cast<Attitude>(9))) == Has{"attitude"});
  CHECK(refusal(relations.define_group("cat", {.fears = {""}})) == Has{"fears[0]"});
  CHECK(society.world.hash() == before);
}
