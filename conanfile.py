import os
import re

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import load

# The public headers include these.
PUBLIC: list[str] = ["glm/[>=0.9.9.8 <2]", "fmt/[>=9.1]", "nlohmann_json/[>=3.11 <4]"]
HELPERS: dict[str, list[str]] = {"highway": ["highway/[>=1.0.3 <2]"], "utf8proc": ["utf8proc/[>=2.8 <3]"]}
ADAPTERS: dict[str, list[str]] = {
    "entt": ["entt/[>=3.13 <4]"],
    "gltf": ["tinygltf/[>=2.7 <3]"],
    "inspector": ["zlib/[>=1.2.13 <2]"],
    "ldtk": [],
    "live": ["civetweb/[>=1.15 <2]", "zlib/[>=1.2.13 <2]"],
    "lua": ["lua/[>=5.4 <5.6]"],
    "obj": [],
    "recast": ["recastnavigation/[>=1.5 <2]"],
    "replication": [],
    "tiled": ["pugixml/[>=1.13 <2]", "zlib/[>=1.2.13 <2]", "zstd/[>=1.5 <2]"],
    "yaml": ["libyaml/[>=0.2.5 <1]"],
}


class Wits(ConanFile):
    name = "wits"
    description = "Game AI that saves, rewinds and explains itself"
    license = "MIT"
    package_type = "library"
    settings = "os", "arch", "compiler", "build_type"
    options = {"shared": [True, False], **{f"with_{name}": [True, False] for name in HELPERS | ADAPTERS}}
    default_options = {"shared": False, **{f"with_{name}": name in HELPERS for name in HELPERS | ADAPTERS}}
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*"

    def _chosen(self, parts: dict[str, list[str]]) -> list[str]:
        return [name for name in parts if self.options.get_safe(f"with_{name}")]

    def set_version(self) -> None:
        header = load(self, os.path.join(self.recipe_folder, "include/wits/core/version.hpp"))
        self.version = re.findall(r'version = "(.*)"', header)[0]

    def config_options(self) -> None:
        if self.settings.os == "Windows":
            del self.options.shared
            self.package_type = "static-library"

    def requirements(self) -> None:
        self.requires("xxhash/[>=0.8.1 <1]")
        parts = HELPERS | ADAPTERS
        # The installed CMake package finds each of these again.
        for package in dict.fromkeys(PUBLIC + [package for name in self._chosen(parts) for package in parts[name]]):
            self.requires(package, transitive_headers=True, transitive_libs=True)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        for part in ("TESTS", "EXAMPLES", "TOOL", "BENCH"):
            toolchain.cache_variables[f"WITS_BUILD_{part}"] = False
        for name in HELPERS:
            toolchain.cache_variables[f"WITS_USE_{name.upper()}"] = name in self._chosen(HELPERS)
        toolchain.cache_variables["WITS_ADAPTERS"] = ";".join(self._chosen(ADAPTERS))
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        # wits's own CMake package has the components and the floating-point flag.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/wits"]
