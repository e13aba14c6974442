add_library(wrasse_sweep STATIC
    comparison.cpp design.cpp expansion.cpp fingerprint.cpp folder.cpp plan.cpp report.cpp results.cpp)
target_link_libraries(wrasse_sweep PUBLIC wrasse_framework PRIVATE Wrasse::page Boost::headers)
