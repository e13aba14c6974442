#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

struct Stamp {
    std::int32_t sec = 0;
    std::uint32_t nanosec = 0;
};
WRASSE_MESSAGE(Stamp, "builtin_interfaces/Time", "A time, as ROS 2 spells it", sec, nanosec);

/// The first field of a message that has a ROS 2 counterpart. The host fills in the stamp.
struct Header {
    Stamp stamp{};
    Text frame_id{};
};
WRASSE_MESSAGE(Header, "std_msgs/Header", "A message's time and coordinate frame", stamp, frame_id);

}  // namespace wrasse
