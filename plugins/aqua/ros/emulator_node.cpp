#include "conventions.hpp"
#include "errand.hpp"
#include "stock.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

#include <ros/service.h>

#include <mutex>

namespace wrasse::aqua {

/// The robot's side of its ROS interface. It starts paused, in its own gait. Any thread may call it.
class Emulator {
public:
    enum Topic : std::uint8_t { imu, state, health, down, forward, topics };

    void serve(ros::NodeHandle& handle, const std::stop_token& stop) {
        // Its made-up readings would reach a real robot's controllers.
        if (ros::service::exists(name_of(aquacore::set_gait.name), false)) {
            const std::scoped_lock lock{mutex_};
            usurping_ = true;
            return;
        }
        const auto at_once = ros::TransportHints{}.tcpNoDelay();
        const std::array subscribers{
            handle.subscribe(name_of("command"), 1, &Emulator::on_body, this, at_once),
            handle.subscribe(name_of("periodic_leg_command"), 1, &Emulator::on_legs, this, at_once),
            handle.subscribe(name_of("keepalive"), 1, &Emulator::on_keepalive, this, at_once)};
        const auto nothing = [](const auto& /*request*/) {};
        const std::array services{
            offer(handle, aquacore::calibrate, nothing),
            offer(handle, aquacore::zero_depth, nothing),
            offer(handle, aquacore::is_calibrated, nothing),
            offer(handle, aquacore::set_autopilot, nothing),
            offer(handle, aquacore::set_pause, [this](const auto& request) { paused_ = request.data != 0; }),
            offer(handle, aquacore::set_gait,
                  [this](const auto& request) { takes_legs_ = request.data == aquacore::flipper_gait; })};

        ros::AdvertiseOptions state_of_2016{name_of("state"), 1, aquacore::StateMsg::versions[0],
                                            aquacore::StateMsg::type, aquacore::StateMsg::definition};
        const std::array publishers{handle.advertise<msg::Imu>(name_of("imu"), 1), handle.advertise(state_of_2016),
                                    handle.advertise<aquacore::Health>(name_of("health"), 1),
                                    handle.advertise<msg::Image>(name_of("back_down/image_raw"), 1),
                                    handle.advertise<msg::Image>(name_of("front_left/image_raw"), 1)};
        set_publishers(publishers);
        await_stop(stop);
        set_publishers({});
    }

    void publish(Topic topic, const auto& message) {
        const std::scoped_lock lock{mutex_};
        if (publishers_.at(topic)) publishers_.at(topic).publish(message);
    }

    /// Throws if a robot already has the names.
    FlipperCommand strokes_over(double dt) {
        const std::scoped_lock lock{mutex_};
        if (usurping_) {
            throw std::runtime_error{
                "a robot already serves /aqua on this ROS master; rehearse on a master of its own"};
        }
        if (paused_ || steady_now() > alive_until_) halt();
        const FlipperCommand next = takes_legs_ ? legs_ : stock_gait(body_, offset_, dt);
        offset_ = next.offset;
        return next;
    }

private:
    static std::string name_of(const std::string& name) { return "/aqua/" + name; }

    template <class Request, class Response>
    ros::ServiceServer offer(ros::NodeHandle& handle, const aquacore::Service<Request, Response>& service,
                             const auto& obey) {
        ros::AdvertiseServiceOptions options;
        options.service = name_of(service.name);
        options.md5sum = service.md5;
        options.datatype = service.type;
        options.req_datatype = options.datatype + "Request";
        options.res_datatype = options.datatype + "Response";
        options.helper = boost::make_shared<ros::ServiceCallbackHelperT<ros::ServiceSpec<Request, Response>>>(
            [this, obey](Request& request, [[maybe_unused]] Response& response) {
                const std::scoped_lock lock{mutex_};
                obey(request);
                if constexpr (std::is_same_v<Response, msg::Bool>) response.data = 1;
                return true;
            });
        return handle.advertiseService(options);
    }

    void set_publishers(const std::array<ros::Publisher, topics>& publishers) {
        const std::scoped_lock lock{mutex_};
        publishers_ = publishers;
    }

    void on_body(const aquacore::Command& command) {
        const std::scoped_lock lock{mutex_};
        body_ = from_ros(command);
    }

    void on_legs(const aquacore::PeriodicLegCommand& command) {
        const std::scoped_lock lock{mutex_};
        legs_ = from_ros(command);
    }

    void on_keepalive(const aquacore::KeepAlive& message) {
        const std::scoped_lock lock{mutex_};
        alive_until_ = message.keepalive ? steady_now() + 3s : Time{};
    }

    void halt() {
        body_ = {};
        legs_ = {};
    }

    std::mutex mutex_;
    std::array<ros::Publisher, topics> publishers_;
    bool usurping_ = false;
    bool paused_ = true;
    bool takes_legs_ = false;
    Time alive_until_{};
    BodyCommand body_;
    FlipperCommand legs_;
    PerFlipper offset_{};
};

namespace {

msg::Image image_to_ros(const Image& image) {
    msg::Image message;
    message.header = header_now();
    message.height = image.height;
    message.width = image.width;
    message.encoding = image.encoding.view();
    message.step = image.step;
    message.data.assign(image.data.begin(), image.data.end());
    return message;
}

}  // namespace

struct EmulatorNode : Node {
    static constexpr bool control = true;
    static constexpr Time period = 10ms;
    static constexpr Time health_period = 500ms;

    enum class Sensor : std::uint8_t { none, imu, state, cameras };

    Input<Imu> imu{this, "imu", "For /aqua/imu"};
    Input<Depth> depth{this, "depth", "For /aqua/state"};
    Input<Image> down{this, "down", "For /aqua/back_down/image_raw", optional};
    Input<Image> forward{this, "forward", "For /aqua/front_left/image_raw", optional};
    Output<FlipperCommand> flippers{this, "flippers", "The strokes that the robot would make"};

    Param<double> battery{this, "battery", 0.9, between(0, 1), "The share of charge to report", adjustable};
    Param<Sensor> silence{this,
                          "silence",
                          Sensor::none,
                          one_of({"none", "imu", "state", "cameras"}),
                          "A sensor to cut off, to rehearse its failure",
                          adjustable};

    std::shared_ptr<Emulator> robot = std::make_shared<Emulator>();
    std::optional<Errand> serving;
    Quaternion attitude;
    Time health_due{};
    bool said_no_master = false;

    Pace pace() const override { return Pace::live; }

    void start() override {
        serving.emplace(std::bind_front(&Emulator::serve, robot));
        set_timer(period);
    }

    void process() override {
        if (imu) attitude = imu->orientation;
        if (imu && *silence != Sensor::imu) robot->publish(Emulator::imu, to_ros(*imu));
        if (depth && *silence != Sensor::state) {
            robot->publish(Emulator::state, to_ros(Pose{{.z = -depth->depth}, attitude}));
        }
        if (down && *silence != Sensor::cameras) robot->publish(Emulator::down, image_to_ros(*down));
        if (forward && *silence != Sensor::cameras) robot->publish(Emulator::forward, image_to_ros(*forward));
    }

    void tick() override {
        flippers.send(robot->strokes_over(to_seconds(period)));
        if (now() < health_due) return;
        health_due = now() + health_period;
        aquacore::Health health;
        health.header = header_now();
        health.voltage = 28.8F;
        health.battery_dod = static_cast<float>(1 - *battery);
        robot->publish(Emulator::health, health);
        if (const std::string trouble = Errand::master_trouble(); now() > 3s && !trouble.empty()) {
            if (!std::exchange(said_no_master, true)) warn(trouble + ", or start `rosmaster --core`");
        }
    }

    void stop() override { serving.reset(); }
};
WRASSE_NODE(EmulatorNode, "aqua.emulator", "Puts a simulated vehicle behind Aqua's ROS 1 interface, for a rehearsal");

}  // namespace wrasse::aqua
