wits_find_optional(pugixml TARGETS pugixml::pugixml pugixml PACKAGE pugixml HEADER pugixml.hpp LIBRARY pugixml)
wits_find_optional(zlib TARGETS ZLIB::ZLIB zlibstatic zlib PACKAGE ZLIB)
wits_find_optional(zstd TARGETS zstd::libzstd zstd::libzstd_shared zstd::libzstd_static libzstd_static libzstd_shared
                   PACKAGE zstd HEADER zstd.h LIBRARY zstd zstd_static)
wits_add_adapter(tiled PRIVATE pugixml zlib zstd)
if(TARGET wits-tiled)
  include(../shared.cmake)
  wits_use_shared_folders(files tiles)
endif()
