#include <cstddef>
#include <memory>
#include <utility>
#include <vector>
#include <wits/core/detail/definition_keeper.hpp>

namespace wits::detail {

struct DefinitionSet {
  Shared<const char> keeper;
  Vector<Shared<const RestoreDefinitions>> copies;  ///< one for each owner that there was
};

void DefinitionKeeper::add(const void* owner, CopyDefinitions copy) {
  owners_.push_back({owner, std::move(copy), nullptr});
  in_force_ = nullptr;
}

void DefinitionKeeper::note_change(const void* owner) {
  for (Owner& known : owners_) {
    if (known.object == owner) known.kept = nullptr;
  }
  in_force_ = nullptr;
}

const Shared<DefinitionSet>& DefinitionKeeper::in_force() {
  if (in_force_) return in_force_;
  in_force_ = make_shared_object<DefinitionSet>(DefinitionSet{identity_, {}});
  for (Owner& owner : owners_) {
    if (!owner.kept) owner.kept = share(owner.copy());
    in_force_->copies.push_back(owner.kept);
  }
  std::erase_if(given_out_, [](const std::weak_ptr<DefinitionSet>& set) { return set.expired(); });
  given_out_.emplace_back(in_force_);
  return in_force_;
}

void DefinitionKeeper::restore(const Shared<DefinitionSet>& set) {
  if (set == in_force_ || !set || set->keeper != identity_) return;
  for (std::size_t index = 0; index < set->copies.size(); ++index) {
    const Shared<const RestoreDefinitions>& copy = set->copies[index];
    if (owners_[index].kept == copy) continue;
    (*copy)();
    owners_[index].kept = copy;
  }
  in_force_ = set->copies.size() == owners_.size() ? set : nullptr;
}

void DefinitionKeeper::release() {
  for (const std::weak_ptr<DefinitionSet>& given : given_out_) {
    if (const Shared<DefinitionSet> set = given.lock()) set->copies.clear();
  }
  owners_.clear();
}

}  // namespace wits::detail
