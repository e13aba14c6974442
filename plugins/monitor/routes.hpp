#pragma once

#include "common/page_server.hpp"
#include "follower.hpp"

namespace wrasse::monitor {

/// What the page's scripts call.
void add_routes(common::PageServer& server, const Follower& follower);

}  // namespace wrasse::monitor
