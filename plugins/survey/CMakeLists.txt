# Each folder adds its own sources and libraries to survey_objects.
wrasse_add_plugin(survey LIBRARIES fmt::fmt)
wrasse_add_subdirectories()
