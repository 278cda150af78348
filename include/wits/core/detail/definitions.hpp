#pragma once

#include <wits/core/archive.hpp>
#include <wits/core/registry.hpp>

namespace wits::detail {

/// Lists a registry for `System::definitions`. `data_of(entry)` is what to carry, and `define(name, data)`
/// adds or replaces one and returns a `Result`.
template <class Entry, class DataOf, class Define>
void list_definitions(Archive& archive, std::string_view key, const Registry<Entry>& registry, DataOf data_of,
                      Define define) {
  using Data = std::remove_cvref_t<decltype(data_of(registry.entries().front().value))>;
  if (!archive.is_validating()) {
    for (const Named<Entry>& entry : registry.entries()) {
      archive.value(const_cast<Name&>(entry.name));
      const Data& data = data_of(entry.value);
      archive.value(const_cast<Data&>(data));
    }
    return;
  }
  Vector<Named<Data>> listed;
  if (!archive.is_loading()) {
    for (const Named<Entry>& entry : registry.entries()) listed.push_back({entry.name, data_of(entry.value)});
  }
  archive.field(key, listed);
  for (std::size_t index = 0; index < listed.size() && archive.is_loading() && archive.ok(); ++index) {
    if (const auto defined = define(listed[index].name, listed[index].value); !defined)
      archive.refuse(defined.error().code, key, defined.error().message);
  }
}

}  // namespace wits::detail
