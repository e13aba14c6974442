#pragma once

#include "frame_reader.hpp"
#include "worklist.hpp"

#include <functional>

namespace wrasse::steering {

/// Serves the labelling page on the loopback interface until the process ends. Port 0 takes any free one. `ready` is
/// given the page's address once it can be opened.
void serve(Worklist& worklist, FrameReader& reader, int port, const std::function<void(const std::string&)>& ready);

}  // namespace wrasse::steering
