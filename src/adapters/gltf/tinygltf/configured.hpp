#pragma once

// Our copy of tinygltf can open no file and decode no image. It has a namespace of its own, so that a game
// may link another copy with other settings.
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE
#define TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NOEXCEPTION
#define tinygltf wits_tinygltf
#include <tiny_gltf.h>
#undef tinygltf
