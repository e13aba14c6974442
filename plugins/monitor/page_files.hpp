#pragma once

#include "common/page_server.hpp"

namespace wrasse::monitor {

/// Those of page/, which the build puts into the program.
std::vector<common::PageFile> page_files();

}  // namespace wrasse::monitor
