wrasse_add_bench(endurance SOURCES endurance.cpp LIBRARIES wrasse_framework)
