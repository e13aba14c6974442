/// The process's one ROS node, and the threads that wait on it.
#pragma once

#include <wrasse/message.hpp>
#include <wrasse/rest.hpp>

#include <ros/node_handle.h>

#include <functional>
#include <stop_token>

namespace wrasse::aqua {

/// A thread for whatever talks to the ROS master or calls a service. roscpp gives those calls no deadline, so nothing
/// ever waits for this thread: `work` must own all that it touches, and make and drop its handles itself.
///
/// The work begins once the master of ROS_MASTER_URI answers. Its topics are registered again with a new master.
class Errand {
public:
    using Work = std::function<void(ros::NodeHandle&, const std::stop_token&)>;

    /// Throws if the environment's settings for ROS are malformed.
    explicit Errand(Work work);
    Errand(const Errand&) = delete;
    Errand& operator=(const Errand&) = delete;
    ~Errand() { stop_.request_stop(); }

    /// Empty if the master answered when it was last asked.
    static std::string master_trouble();
    /// Throws if the node has been shut down from outside, as by `rosnode kill`, which roscpp cannot undo.
    static void check_alive();

private:
    std::stop_source stop_;
};

/// Sleeps until told to stop.
void await_stop(const std::stop_token& stop);

/// Throws unless the parameter `param` holds a ROS name.
void check_name(std::string_view param, const std::string& name);

/// On the machine's monotonic clock, which every thread can read.
inline Time steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace wrasse::aqua
