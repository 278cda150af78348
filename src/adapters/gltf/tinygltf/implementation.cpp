// Its writers name file streams, even where it is told to use no files.
#include <fstream>
#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#include "configured.hpp"
