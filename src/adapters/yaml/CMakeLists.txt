wits_find_optional(libyaml TARGETS yaml yaml::yaml PACKAGE yaml HEADER yaml.h LIBRARY yaml)
wits_add_adapter(yaml PRIVATE libyaml)
