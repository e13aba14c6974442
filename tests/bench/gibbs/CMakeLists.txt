wrasse_add_bench(gibbs PLUGINS topics SOURCES gibbs.cpp)
