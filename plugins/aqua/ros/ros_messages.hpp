/// The standard ROS 1 messages that the robot uses.
#pragma once

#include <sensor_msgs/Image.h>
#include <sensor_msgs/Imu.h>
#include <std_msgs/Bool.h>
#include <std_msgs/Empty.h>
#include <std_msgs/Int32.h>
#include <std_msgs/String.h>

#include <memory>
#include <vector>

namespace wrasse::aqua::msg {

/// Debian 12's roscpp asks an allocator for `rebind`, which C++20 took out of std::allocator. Strings stay std::string.
template <class T>
struct Allocator : std::allocator<T> {
    template <class U>
    struct rebind {
        using other = std::conditional_t<std::is_same_v<U, char>, std::allocator<U>, Allocator<U>>;
    };
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

using Bool = std_msgs::Bool_<Allocator<void>>;
using Empty = std_msgs::Empty_<Allocator<void>>;
using Header = std_msgs::Header_<Allocator<void>>;
using Int32 = std_msgs::Int32_<Allocator<void>>;
using String = std_msgs::String_<Allocator<void>>;
using Image = sensor_msgs::Image_<Allocator<void>>;
using Imu = sensor_msgs::Imu_<Allocator<void>>;

}  // namespace wrasse::aqua::msg
