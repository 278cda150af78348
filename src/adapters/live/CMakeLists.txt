# Debian's find_package(civetweb) stops the configuration unless the server program is installed too.
wits_find_optional(civetweb TARGETS civetweb::civetweb civetweb-c-library HEADER civetweb.h LIBRARY civetweb)
wits_find_optional(threads TARGETS Threads::Threads PACKAGE Threads)
wits_add_adapter(live PRIVATE civetweb threads)
if(TARGET wits-live)
  target_link_libraries(wits-live PUBLIC wits::inspector)
endif()
