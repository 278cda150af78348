# The readers serve both test-fuzz, the seeded pass, and wits-fuzz, which needs the fuzz preset to link.
add_library(wits-readers OBJECT data_readers.cpp map_readers.cpp mutate.cpp reader.cpp stream_readers.cpp
                                world_readers.cpp)
target_include_directories(wits-readers PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wits-readers PUBLIC wits::wits)
wits_link_adapters(wits-readers ${wits_adapters})
set_property(SOURCE reader.cpp PROPERTY COMPILE_DEFINITIONS WITS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(wits-readers PRIVATE $<$<CONFIG:Release,Sanitize>:${quick_compile}>)
wits_set_warnings(wits-readers)
target_link_libraries(test-fuzz PRIVATE wits-readers)

add_executable(wits-fuzz EXCLUDE_FROM_ALL libfuzzer.cpp)
target_link_libraries(wits-fuzz PRIVATE wits-readers)
target_link_options(wits-fuzz PRIVATE -fsanitize=fuzzer)
wits_set_warnings(wits-fuzz)
