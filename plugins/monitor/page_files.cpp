#include "page_files.hpp"

namespace wrasse::monitor {

std::vector<common::PageFile> page_files() {
    return {
#include "page_files.inc"
    };
}

}  // namespace wrasse::monitor
