wrasse_add_bench(record SOURCES record.cpp)
