#include "commander.hpp"

#include "conventions.hpp"

#include <fmt/core.h>
#include <ros/service.h>

namespace wrasse::aqua {
namespace {

using namespace std::chrono_literals;

/// A little over the gait's period, so that a fresh command is what usually wakes the sender.
constexpr Time resend_period = 25ms;
constexpr Time max_calibration = 30s;
/// Deeper than this, the reading may be water and not the gauge's drift.
constexpr double max_drift = 0.5;

}  // namespace

void Commander::attend(ros::NodeHandle& handle, const std::stop_token& stop) {
    const std::string& prefix = settings_.prefix;
    const ros::Publisher commands =
        settings_.own_gait ? handle.advertise<aquacore::PeriodicLegCommand>(prefix + "/periodic_leg_command", 1)
                           : handle.advertise<aquacore::Command>(prefix + "/command", 1);
    const ros::Publisher keepalive = handle.advertise<aquacore::KeepAlive>(prefix + "/keepalive", 1);
    std::unique_lock lock{mutex_};
    commands_ = commands;
    keepalive_ = keepalive;

    for (std::uint64_t surveyed = 0; !stop.stop_requested();) {
        const std::uint64_t connection = telemetry_->connection();
        const bool due = helm_.permitted(steady_now()) && set_up_for_ != connection;
        lock.unlock();
        std::string trouble;
        try {
            if (connection == 0) throw std::runtime_error{"the robot's services have not answered yet"};
            if (surveyed != connection) survey(handle);
            surveyed = connection;
            if (due) set_up(handle, stop, connection);
        } catch (const std::exception& error) {
            trouble = error.what();
        }
        lock.lock();
        trouble_ = trouble;
        lock.unlock();
        rest(stop, trouble.empty() || connection == 0 ? 20ms : 250ms);
        lock.lock();
    }
    commands_ = keepalive_ = {};
    lock.unlock();
}

void Commander::transmit(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (!stop.stop_requested() || !helm_.silent()) {
        const bool ready = !stop.stop_requested() && set_up_for_ != 0 && set_up_for_ == telemetry_->connection();
        if (const std::optional<Helm::Orders> orders = helm_.step(steady_now(), ready)) {
            if (settings_.own_gait) {
                commands_.publish(to_ros(orders->flippers));
            } else {
                commands_.publish(to_ros(orders->body));
            }
            keepalive_.publish(aquacore::KeepAlive{orders->alive});
        }
        wake_.wait_for(lock, resend_period, [this] { return std::exchange(urgent_, false); });
    }
}

void Commander::permit(Time remaining) {
    const std::scoped_lock lock{mutex_};
    helm_.permit(steady_now() + remaining);
}

void Commander::forbid() {
    const std::scoped_lock lock{mutex_};
    helm_.permit(Time::min());
    urgent_ = std::exchange(set_up_for_, 0) != 0;
    wake_.notify_one();
}

std::string Commander::trouble() const {
    const std::scoped_lock lock{mutex_};
    if (steady_now() > overdue_from_) return fmt::format("the service {} does not answer", overdue_);
    if (!trouble_.empty()) return trouble_;
    for (const ros::Publisher* publisher : {&commands_, &keepalive_}) {
        if (publisher->getNumSubscribers() > 0) continue;
        return fmt::format("the robot has not subscribed to {}; check that it can reach this computer's ROS_IP",
                           publisher->getTopic());
    }
    return {};
}

/// Moves nothing.
void Commander::survey(ros::NodeHandle& handle) {
    const bool calibrated = call(handle, aquacore::is_calibrated).data != 0;
    for (const char* service : {aquacore::set_autopilot.name, aquacore::set_gait.name, aquacore::set_pause.name}) {
        const std::string name = settings_.prefix + "/" + service;
        if (!ros::service::exists(name, false)) throw std::runtime_error{fmt::format("there is no service {}", name)};
    }
    if (!calibrated) telemetry_->warn("the robot is not calibrated; its legs will calibrate when it is first let move");
    if (!settings_.zero_depth || zeroed_) return;

    if (const double depth = telemetry_->depth(); std::abs(depth) < max_drift) {
        call(handle, aquacore::zero_depth);
    } else {
        telemetry_->warn(fmt::format("the depth reads {:.1f} m and may be real, so the gauge is not zeroed", depth));
    }
    zeroed_ = true;
}

void Commander::set_up(ros::NodeHandle& handle, const std::stop_token& stop, std::uint64_t connection) {
    if (call(handle, aquacore::is_calibrated).data == 0) {
        if (!permitted()) return;
        const Time deadline = steady_now() + max_calibration;
        call(handle, aquacore::calibrate, {}, max_calibration);
        while (call(handle, aquacore::is_calibrated).data == 0) {
            if (steady_now() > deadline) throw std::runtime_error{"the robot's legs do not finish calibrating"};
            if (!rest(stop, 100ms) || !permitted()) return;
        }
    }
    order(handle, aquacore::set_autopilot, 0);
    if (ros::service::exists(settings_.prefix + "/" + aquacore::set_stock_autopilot.name, false)) {
        order(handle, aquacore::set_stock_autopilot, 0);
    }
    order(handle, aquacore::set_gait, std::string{settings_.own_gait ? aquacore::flipper_gait : aquacore::body_gait});
    if (!permitted()) return;
    order(handle, aquacore::set_pause, 0);
    const std::scoped_lock lock{mutex_};
    set_up_for_ = connection;
}

template <class Request, class Response>
Response Commander::call(ros::NodeHandle& handle, const aquacore::Service<Request, Response>& service,
                         const Request& request, Time patience) {
    const std::string name = settings_.prefix + "/" + service.name;
    const auto expect_by = [&](Time deadline) {
        const std::scoped_lock lock{mutex_};
        overdue_ = name;
        overdue_from_ = deadline;
    };
    ros::ServiceClientOptions options{name, service.md5, false, {}};
    Response response;
    expect_by(steady_now() + patience);
    const bool answered = handle.serviceClient(options).call(request, response, service.md5);
    expect_by(forever);
    if (!answered) throw std::runtime_error{fmt::format("the service {} is missing, or has failed", name)};
    return response;
}

/// McGill's own emulator obeys and still answers false, so that answer cannot be taken for a refusal.
template <class Request>
void Commander::order(ros::NodeHandle& handle, const aquacore::Service<Request, msg::Bool>& service,
                      const decltype(Request::data)& value) {
    Request request;
    request.data = value;
    if (call(handle, service, request).data != 0) return;
    telemetry_->warn(fmt::format("{}/{} answered false; the robot may not obey", settings_.prefix, service.name));
}

bool Commander::permitted() const {
    const std::scoped_lock lock{mutex_};
    return helm_.permitted(steady_now());
}

}  // namespace wrasse::aqua
