wits_find_optional(tinyobjloader TARGETS tinyobjloader::tinyobjloader tinyobjloader PACKAGE tinyobjloader
                   HEADER tiny_obj_loader.h LIBRARY tinyobjloader)
wits_add_adapter(obj PRIVATE tinyobjloader)
