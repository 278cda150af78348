include(../shared.cmake)
wits_add_adapter(obj)
wits_use_shared_folders(files)
