#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <type_traits>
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

/// For `Stage::keep_definitions`, where a definition is replaced in place because agents point to it.
template <class T>
Vector<Named<T>> copy_entries(const Registry<Shared<T>>& registry) {
  Vector<Named<T>> copies;
  for (const Named<Shared<T>>& entry : registry.entries()) copies.push_back({entry.name, *entry.value});
  return copies;
}

/// Those that stay keep their addresses.
template <class T>
void restore_entries(Registry<Shared<T>>& registry, const Vector<Named<T>>& copies) {
  for (std::size_t index = registry.entries().size(); index-- > 0;) {
    const Name name = registry.entries()[index].name;
    if (!std::ranges::binary_search(copies, name, {}, &Named<T>::name)) registry.remove(name);
  }
  for (const Named<T>& copy : copies) {
    if (const Shared<T>* held = registry.find(copy.name)) {
      **held = T(copy.value);
    } else {
      registry.add(copy.name, make_shared_object<T>(copy.value)).value();
    }
  }
}

}  // namespace wits::detail
