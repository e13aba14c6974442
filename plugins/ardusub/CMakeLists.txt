# Debian has no MAVLink library. pymavlink holds the messages' definitions and mavgen, which makes C headers of them.
find_program(python NAMES python3 HINTS "${PROJECT_SOURCE_DIR}/build/venv/bin" NO_CACHE)
execute_process(COMMAND "${python}" -c "import pymavlink; print(pymavlink.__path__[0], end='')"
    OUTPUT_VARIABLE pymavlink ERROR_QUIET)
if(NOT pymavlink)
    message(STATUS "Leaving out the plugin ardusub, which needs mavgen: use ./dev build, or "
        "pip install -r ${CMAKE_CURRENT_SOURCE_DIR}/requirements.txt")
    return()
endif()

# Made now and not by a build rule, so that clang-tidy finds the headers in a tree that was only configured.
set(dialect "${pymavlink}/dialects/v20/common.xml")
set(headers "${CMAKE_CURRENT_BINARY_DIR}/generated")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${dialect}")
if("${dialect}" IS_NEWER_THAN "${headers}/complete")
    execute_process(COMMAND "${python}" -m pymavlink.tools.mavgen --lang=C --wire-protocol=2.0 --no-validate
        "--output=${headers}/mavlink" "${dialect}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    file(TOUCH "${headers}/complete")
endif()

add_library(mavlink INTERFACE)
target_include_directories(mavlink SYSTEM INTERFACE "${headers}")
# In a MAVLink message, zero means "not used".
target_compile_options(mavlink INTERFACE -Wno-missing-field-initializers)

pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)

wrasse_add_plugin(ardusub
    SOURCES connection.cpp helm.cpp link.cpp nodes.cpp pilotage.cpp telemetry.cpp
            rehearsal/body.cpp rehearsal/firmware.cpp rehearsal/nodes.cpp rehearsal/rtp_sender.cpp
    LIBRARIES mavlink PkgConfig::FFmpeg fmt::fmt Threads::Threads)
set_target_properties(ardusub PROPERTIES PYTHON "${python}")
