#include <span>
#include <string_view>
#include <wits/nav/link.hpp>

#include "by_id.hpp"

namespace wits {

Result<void> LinkSet::set(const NavLink& link) {
  WITS_TRY(detail::set_by_id(links_, link, max_links));
  return {};
}

Result<void> LinkSet::set_all(std::span<const NavLink> links) {
  return detail::set_all_by_id(links_, links, max_links);
}

bool LinkSet::remove(std::string_view id) {
  const NavLink* link = find(id);
  if (link != nullptr) links_.erase(links_.begin() + (link - links_.data()));
  return link != nullptr;
}

const NavLink* LinkSet::find(std::string_view id) const { return detail::find_by_id(links_, id); }

void LinkSet::transfer(Archive& archive) { detail::transfer_by_id(archive, links_, max_links); }

}  // namespace wits
