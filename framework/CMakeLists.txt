find_package(Boost 1.74 REQUIRED CONFIG)
find_package(TBB REQUIRED)
find_library(MD_LIBRARY md REQUIRED)

add_library(wrasse_framework STATIC
    control/operator.cpp
    control/request.cpp
    control/server.cpp
    control/watch.cpp
    graph/document.cpp
    graph/duration.cpp
    graph/fault.cpp
    graph/flatten.cpp
    graph/graph.cpp
    graph/order.cpp
    graph/outline.cpp
    graph/overrides.cpp
    graph/resolve.cpp
    graph/resolved.cpp
    graph/settings.cpp
    graph/supervision.cpp
    host/builds.cpp
    host/catalogue.cpp
    host/declarations.cpp
    host/library.cpp
    host/performer.cpp
    host/symbols.cpp
    isolation/child.cpp
    isolation/child_performer.cpp
    isolation/line.cpp
    isolation/patience.cpp
    isolation/protocol.cpp
    isolation/shared_memory.cpp
    network/carrier.cpp
    network/chronology.cpp
    network/exchange.cpp
    network/share.cpp
    record/format.cpp
    record/recorder.cpp
    record/scribe.cpp
    record/tracer.cpp
    replay/comparison.cpp
    replay/fields.cpp
    replay/open_loop.cpp
    replay/recording.cpp
    replay/reenactment.cpp
    replay/staging.cpp
    runtime/backlog.cpp
    runtime/commons.cpp
    runtime/horizons.cpp
    runtime/inbox.cpp
    runtime/journal.cpp
    runtime/matcher.cpp
    runtime/port_adapter.cpp
    runtime/recovery.cpp
    runtime/run.cpp
    runtime/run_folder.cpp
    runtime/run_json.cpp
    runtime/scheduler.cpp
    runtime/station.cpp
    runtime/statistics.cpp
    runtime/succession.cpp
    runtime/tap.cpp
    runtime/tenure.cpp
    runtime/turns.cpp
    runtime/workers.cpp)
target_include_directories(wrasse_framework PUBLIC .)
target_compile_definitions(wrasse_framework PUBLIC WRASSE_VERSION="${PROJECT_VERSION}")
target_link_libraries(wrasse_framework
    PUBLIC Wrasse::hosting Wrasse::control Wrasse::launch Wrasse::mcap fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE Boost::headers TBB::tbb Threads::Threads ${MD_LIBRARY} ${CMAKE_DL_LIBS})

add_subdirectory(sweep)
add_subdirectory(trial)

add_executable(wrasse
    cli/arguments.cpp
    cli/check_plugin.cpp
    cli/complete.cpp
    cli/console.cpp
    cli/ctl.cpp
    cli/draw.cpp
    cli/installation.cpp
    cli/main.cpp
    cli/new.cpp
    cli/nodes.cpp
    cli/preflight.cpp
    cli/reference.cpp
    cli/replay.cpp
    cli/run.cpp
    cli/schema.cpp
    cli/sweep.cpp
    cli/terminal.cpp
    cli/watchdog.cpp)
target_link_libraries(wrasse PRIVATE wrasse_framework wrasse_sweep wrasse_trial CLI11::CLI11)
wrasse_place(wrasse bin COMPONENT program)

# The program finds the shipped graphs relative to itself.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/wrasse")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/graphs" "${PROJECT_BINARY_DIR}/share/wrasse/graphs" SYMBOLIC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/graphs" DESTINATION share/wrasse COMPONENT program)
install(FILES cli/wrasse.bash DESTINATION share/bash-completion/completions RENAME wrasse COMPONENT program)
install(FILES cli/wrasse.zsh DESTINATION share/zsh/site-functions RENAME _wrasse COMPONENT program)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION share/doc/wrasse COMPONENT program)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/wrasse COMPONENT program)
install(FILES packaging/wrasse@.service DESTINATION lib/systemd/system COMPONENT program)
