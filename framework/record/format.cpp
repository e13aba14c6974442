#include "record/format.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

namespace wrasse::record {

std::string vector_kernels() {
    constexpr std::array families{"sse", "ssse", "avx", "amx", "fma", "f16c", "asimd", "sve", "bf16", "i8mm"};
    std::ifstream processors{"/proc/cpuinfo"};
    std::string line;
    while (std::getline(processors, line) && !line.starts_with("flags") && !line.starts_with("Features")) continue;
    std::istringstream features{line};
    std::string found;
    for (std::string feature; features >> feature;) {
        if (std::ranges::none_of(families, [&](const char* family) { return feature.starts_with(family); })) continue;
        found += (found.empty() ? "" : " ") + feature;
    }
    return found;
}

}  // namespace wrasse::record
