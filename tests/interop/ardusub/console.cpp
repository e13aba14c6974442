/// Runs one node of the plugin in real time, for the tests in Python: ardusub_console TYPE [PARAMETER VALUE]...
///
/// A line of input is `ACTION V ROLL PITCH HEADING DEPTH HOLD_DEPTH`, which is then repeated as a supervisor would
/// repeat it; `mute INPUT`, which ends the repeats there; or `hang`, which holds the thread until the next line.
/// At the end of input the node stops. What it sends is printed, a line for each message.
#include <wrasse/harness.hpp>
#include <wrasse/messages/control.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>

#include <poll.h>

#include <fmt/core.h>

#include <iostream>
#include <set>
#include <sstream>

namespace {

using namespace wrasse;

hosting::Setting setting_of(const std::string& text) {
    if (text == "True") return true;
    if (std::isdigit(text.at(0)) != 0) return std::stod(text);
    return text;
}

class Console {
public:
    explicit Console(std::span<char*> words) : node_{words[0]} {
        for (std::size_t i = 1; i + 1 < words.size(); i += 2) node_.set(words[i], setting_of(words[i + 1]));
        node_.start();
    }

    void run() {
        const auto start = std::chrono::steady_clock::now();
        for (Time now{}; read(); print()) {
            const Time before = std::exchange(now, std::chrono::steady_clock::now() - start);
            node_.advance(now - before);
            if (repeated_.contains("permit"))
                node_.put("permit", Permit{.action = static_cast<std::uint8_t>(action_)}, now);
            if (repeated_.contains("target")) node_.put("target", target_, now);
            if (repeated_.contains("speed")) node_.put("speed", speed_, now);
        }
        node_.stop();
    }

private:
    /// False at the end of input.
    bool read() {
        pollfd input{.fd = 0, .events = POLLIN};
        if (poll(&input, 1, 10) <= 0) return true;
        for (std::string line; std::getline(std::cin, line);) {
            if (line == "hang") continue;
            if (line.starts_with("mute ")) return repeated_.erase(line.substr(5)) > 0;
            std::istringstream{line} >> action_ >> speed_.v >> target_.roll >> target_.pitch >> target_.heading >>
                target_.depth >> target_.hold_depth;
            repeated_ = {"permit", "target", "speed"};
            return true;
        }
        return false;
    }

    void print() {
        for (const Imu& imu : node_.sent<Imu>("imu")) {
            const auto [x, y, z, w] = imu.orientation;
            const auto [p, q, r] = imu.angular_velocity;
            fmt::print("imu {} {} {} {} {} {} {}\n", w, x, y, z, p, q, r);
        }
        for (const Depth& depth : node_.sent<Depth>("depth")) fmt::print("depth {}\n", depth.depth);
        for (const Health& health : node_.sent<Health>("health")) {
            fmt::print("health {:d} {} {} {:d} {:d} {:d} {}\n", health.link, health.battery, health.voltage,
                       health.leak, health.ground_station, health.pilot, health.detail.view());
        }
        for (; warned_ < node_.warnings().size(); ++warned_) fmt::print("warning {}\n", node_.warnings()[warned_]);
        std::fflush(stdout);
        node_.clear();
    }

    Harness node_;
    std::set<std::string> repeated_;
    int action_ = Permit::stop;
    Target target_;
    Speed speed_;
    std::size_t warned_ = 0;
};

}  // namespace

int main(int count, char** words) {
    try {
        std::setvbuf(stdin, nullptr, _IONBF, 0);  // Or poll() would not see a line that had been read ahead.
        Console{{words + 1, words + count}}.run();
    } catch (const std::exception& error) {
        std::cout << "warning " << error.what() << '\n';
        return 1;
    }
}
