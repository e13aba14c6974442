#pragma once

#include "helm.hpp"
#include "telemetry.hpp"

#include <condition_variable>

namespace wrasse::aqua {

/// Sets the robot up through its services, and sends it the helm's orders. Any thread may call it.
class Commander {
public:
    struct Settings {
        std::string prefix;
        bool own_gait;  ///< Flipper commands; if not, body commands for the robot's gait
        bool zero_depth;
    };

    Commander(Settings settings, std::shared_ptr<Telemetry> telemetry)
        : settings_{std::move(settings)}, telemetry_{std::move(telemetry)}, helm_{settings_.own_gait} {}

    /// The work of an Errand, which must outlast transmit().
    void attend(ros::NodeHandle& handle, const std::stop_token& stop);
    /// The work of a thread that never blocks, and so is the dead-man's timer. Ends once the robot has its stop.
    void transmit(const std::stop_token& stop);

    void permit(Time remaining);
    /// The robot will be set up again before it next moves, since another controller may have it meanwhile.
    void forbid();
    template <class Command>
    void steer(const Command& command, Time remaining) {
        const std::scoped_lock lock{mutex_};
        helm_.steer(command, steady_now() + remaining);
        urgent_ = true;
        wake_.notify_one();
    }

    /// Why the robot would not obey; empty if nothing is known against it.
    std::string trouble() const;

private:
    // These four throw the cause of a failure.
    void survey(ros::NodeHandle& handle);
    void set_up(ros::NodeHandle& handle, const std::stop_token& stop, std::uint64_t connection);
    template <class Request, class Response>
    Response call(ros::NodeHandle& handle, const aquacore::Service<Request, Response>& service,
                  const Request& request = {}, Time patience = std::chrono::seconds{3});
    template <class Request>
    void order(ros::NodeHandle& handle, const aquacore::Service<Request, msg::Bool>& service,
               const decltype(Request::data)& value);

    bool permitted() const;

    const Settings settings_;
    const std::shared_ptr<Telemetry> telemetry_;
    bool zeroed_ = false;

    mutable std::mutex mutex_;
    std::condition_variable wake_;
    Helm helm_;
    bool urgent_ = false;
    ros::Publisher commands_, keepalive_;
    std::uint64_t set_up_for_ = 0;  ///< A connection of the telemetry's
    std::string trouble_ = "the robot's services have not answered yet";
    std::string overdue_;
    Time overdue_from_ = forever;
};

}  // namespace wrasse::aqua
