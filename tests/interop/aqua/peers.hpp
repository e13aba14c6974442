/// A real ROS master and a robot on rospy, on loopback.
#pragma once

#include "support/program.hpp"

#include <netinet/in.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <optional>
#include <sstream>
#include <thread>

namespace wrasse::testing {

/// Throws after a minute.
inline void wait_until(const std::string& what, const auto& condition) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error{"waited in vain until " + what};
        std::this_thread::sleep_for(10ms);
    }
}

/// roscpp reads the master's address once, so a process has one. The programs that it starts inherit the address.
class Master {
public:
    static Master& instance() {
        static Master master;
        return master;
    }

    void start() {
        if (program_) return;
        program_.emplace(
            std::vector<std::string>{"rosmaster", "--core", "--port", std::to_string(ntohs(address_.sin_port))});
        wait_until("the master listens", [this] { return with_socket(connect); });
    }
    void kill() { program_.reset(); }
    pid_t pid() const { return program_->pid(); }

private:
    Master() {
        with_socket([this](int descriptor, sockaddr* address, socklen_t size) {
            return bind(descriptor, address, size) | getsockname(descriptor, address, &size);
        });
        setenv("ROS_MASTER_URI", ("http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port))).c_str(), 1);
        setenv("ROS_IP", "127.0.0.1", 1);
        setenv("ROS_HOME", home_.path().c_str(), 1);
        for (const char* name : {"ROS_HOSTNAME", "ROS_NAMESPACE", "ROS_LOG_DIR"}) unsetenv(name);
    }

    bool with_socket(const auto& call) {
        const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
        const int result = call(descriptor, reinterpret_cast<sockaddr*>(&address_), sizeof address_);
        close(descriptor);
        return result == 0;
    }

    sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    TemporaryFolder home_;
    std::optional<Program> program_;
};

/// robot.py, with these options.
class RospyRobot {
public:
    explicit RospyRobot(std::vector<std::string> options = {}) {
        Master::instance().start();
        // Debian's ROS modules are installed for Debian's Python.
        options.insert(options.begin(), {"/usr/bin/python3", source_folder() / "tests/interop/aqua/robot.py"});
        write_file(folder_ / "log", "");
        program_.emplace(options, folder_.path());
        program_->await("ready");
    }

    /// The messages of one topic so far.
    std::vector<nlohmann::json> heard(const std::string& kind) const {
        std::vector<nlohmann::json> found;
        std::istringstream log{read_file(folder_ / "log")};
        for (std::string line; std::getline(log, line) && !log.eof();) {
            if (line.starts_with(R"({"kind": ")" + kind)) found.push_back(nlohmann::json::parse(line));
        }
        return found;
    }

    /// Each service called so far, with its argument. Those that only ask are left out.
    std::vector<std::string> orders() const {
        std::vector<std::string> texts;
        for (const nlohmann::json& call : heard("call")) {
            if (call["text"] != "is_calibrated") texts.push_back(call["text"]);
        }
        return texts;
    }

    bool driven() const { return keepalive() == true; }
    bool stopped() const { return keepalive() == false; }

private:
    std::optional<bool> keepalive() const {
        const std::vector all = heard("keepalive");
        return all.empty() ? std::nullopt : std::optional<bool>{all.back()["keepalive"].get<bool>()};
    }

    TemporaryFolder folder_;
    std::optional<Program> program_;
};

}  // namespace wrasse::testing
