#include "firmware.hpp"
#include "link.hpp"
#include "rtp_sender.hpp"

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <optional>

namespace wrasse::ardusub {

struct StandInNode : Node {
    static constexpr bool control = true;
    /// `mode` and `thrusters` come first among the parameters. Setting either is the pilot's act, even with no change.
    static constexpr std::uint32_t pilot_parameters = 2;
    enum class Choice { alt_hold, manual, surface };

    Output<Odometry> truth{this, "truth", "The true pose, and motion through the water, at 50 Hz"};
    Output<Imu> imu{this, "imu", "The true attitude, for a report"};
    Output<Target> target{this, "target", "The depth and heading that the firmware holds, while it holds them"};

    Param<Choice> mode{
        this, "mode", Choice::alt_hold, one_of({"alt_hold", "manual", "surface"}), "The pilot's choice", adjustable};
    Param<bool> thrusters{this, "thrusters", true, "Whether the pilot arms the vehicle", adjustable};
    Param<std::string> link{this, "link", required, "Where the driver is: udpout:HOST:PORT, or a serial port"};
    Param<double> depth{this, "depth", 3.2, between(0.15, 100), "Metres below the surface at the start"};
    Param<double> surge{this, "surge_m_s", 0.1, between(0, 1), "Amplitude of the water's swaying under the swell"};
    Param<double> current{this, "current_m_s", 0.0, between(0, 3), "Speed of a steady current"};
    Param<double> current_heading{this, "current_heading_rad", 0.0, between(-6.3, 6.3), "Where the current flows to"};
    Param<double> gain{this, "gain", usual_gain, between(0.1, 1), "The pilot's gain", adjustable};
    Param<bool> ground_station{this, "ground_station", true, "Whether the pilot's station is running", adjustable};
    Param<double> battery{this, "battery", 1.0, between(0, 1), "The share of the charge that is left", adjustable};
    Param<bool> leak{this, "leak", false, "Whether the leak probe is wet", adjustable};

    std::optional<Link> line;
    std::optional<Firmware> firmware;

    void check() const override {
        if (Endpoint{*link}.kind == Endpoint::Kind::udp_in) {
            throw std::invalid_argument{"a vehicle calls its ground station: write 'link' as udpout:HOST:PORT"};
        }
    }
    Pace pace() const override { return Pace::live; }

    void start() override {
        line.emplace(Endpoint{*link});
        firmware.emplace(*depth, Body::Sea{*surge, *current, *current_heading});
        firmware->set(circumstances());
        take_over();
        set_timer(20ms);
    }

    void adjusted() override { event().index < pilot_parameters ? take_over() : firmware->set(circumstances()); }

    void tick() override {
        const int failsafes = firmware->failsafes();
        for (const Packet& packet : line->receive()) firmware->hear(packet.message);
        line->send(firmware->advance_to(observed()));
        if (firmware->failsafes() > failsafes) note("nothing commands the vehicle, so its failsafe has disarmed it");

        const Odometry motion = firmware->body().odometry();
        truth.send(motion);
        imu.send({.orientation = motion.pose.pose.orientation, .angular_velocity = motion.twist.twist.angular});
        if (firmware->armed() && firmware->mode() == Mode::alt_hold) {
            target.send({.heading = firmware->heading_target(), .depth = firmware->depth_target()});
        }
    }

    void stop() override {
        const Point place = firmware->body().odometry().pose.pose.position;
        metric("x_m", place.x);
        metric("y_m", place.y);
        metric("depth_m", -place.z);
        metric("failsafes", firmware->failsafes());
    }

private:
    Firmware::Circumstances circumstances() const { return {*gain, *battery, *leak, *ground_station}; }

    void take_over() {
        constexpr std::array modes{Mode::alt_hold, Mode::manual, Mode::surface};
        firmware->take_over(modes.at(static_cast<std::size_t>(*mode)), *thrusters);
    }
};
WRASSE_NODE(StandInNode, "ardusub.stand_in", "A simulated BlueROV2 behind MAVLink, to rehearse with");

struct VideoLinkNode : Node {
    Input<Image> image{this, "image", "Frames of one even size"};
    Param<std::string> host{this, "host", "127.0.0.1", "Where to send them"};
    Param<int> port{this, "port", required, between(1, 65'535), "The UDP port there"};

    std::optional<RtpSender> sender;

    void process() override {
        if (!sender) sender.emplace(*host, *port, *image);
        sender->send(*image, observed());
    }
};
WRASSE_NODE(VideoLinkNode, "ardusub.video_link", "Sends images as a BlueROV2 does: RTP H.264 over UDP");

}  // namespace wrasse::ardusub
