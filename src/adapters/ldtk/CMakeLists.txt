include(../shared.cmake)
wits_add_adapter(ldtk)
wits_use_shared_folders(files tiles)
