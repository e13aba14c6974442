add_test(NAME Docs.TheTutorialWorksFromAMovedInstallation COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME Docs.TheirCommandsWork COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/commands.sh" "${PROJECT_BINARY_DIR}")
add_test(NAME Docs.TheReferenceIsFresh COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reference.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(Docs.TheTutorialWorksFromAMovedInstallation Docs.TheirCommandsWork PROPERTIES TIMEOUT 600)
