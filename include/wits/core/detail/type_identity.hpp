#pragma once

#include <string>
#include <string_view>
#include <wits/core/detail/compiler.hpp>

/// Tells types apart without RTTI.
namespace wits::detail {

/// It is writable so that no linker folds two of them into one.
template <class T>
inline char type_tag = 0;

using TypeKey = const void*;

template <class T>
constexpr TypeKey type_key() {
  return &type_tag<T>;
}

/// Text that has the type's name in it, as this compiler spells it.
template <class T>
const char* signature_of() {
  return WITS_SIGNATURE;
}

/// The name in a `signature_of`, with its namespaces.
std::string_view qualified_name(std::string_view signature);
/// As much of that as all compilers spell alike: its named scopes, and a first template argument that is a
/// number or a class.
std::string plain_name(std::string_view signature);

}  // namespace wits::detail
