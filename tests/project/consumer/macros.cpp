// Every header must survive the macros of windows.h and of game engines. The standard library and our
// dependencies come first, because surviving them is their own business.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <functional>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>
#ifdef WITS_HAS_ENTT
#include <entt/entity/registry.hpp>
#endif

// clang-format off
#ifdef _WIN32
#include <windows.h>
#else
#define min(a, b) broken !
#define max(a, b) broken !
#define near broken !
#define far broken !
#define small broken !
#define interface broken !
#define pascal broken !
#define IN broken !
#define OUT broken !
#define ERROR broken !
#endif
#define check(condition) broken !
#define verify(condition) broken !
#define ensure(condition) broken !
#define PI broken !
// clang-format on

#include <wits/adapters/gltf.hpp>
#include <wits/adapters/inspector.hpp>
#include <wits/adapters/ldtk.hpp>
#include <wits/adapters/live.hpp>
#include <wits/adapters/lua.hpp>
#include <wits/adapters/obj.hpp>
#include <wits/adapters/recast.hpp>
#include <wits/adapters/replication.hpp>
#include <wits/adapters/tiled.hpp>
#include <wits/adapters/yaml.hpp>
#include <wits/wits.hpp>
#ifdef WITS_HAS_ENTT
#include <wits/adapters/entt.hpp>
#endif
