#pragma once

#include "bag.hpp"
#include "picture.hpp"

namespace wrasse::video {

/// Whether they are sensor_msgs Image or CompressedImage messages, of ROS 1 or 2.
bool holds_images(const Bag::Connection& connection);

/// Its time is the stamp in its header. Throws Unreadable or mcap::Damage.
Picture decode_ros_image(const Bag::Message& message);

}  // namespace wrasse::video
