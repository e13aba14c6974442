/// What it costs to pass an image to or from an isolated node: the CPU time of both processes, and the delay.
#include "bench/comparison.hpp"
#include "host/catalogue.hpp"
#include "isolation/child_performer.hpp"
#include "support/files.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <wrasse/launch/descriptor.hpp>
#include <wrasse/messages/image.hpp>

#include <algorithm>
#include <array>
#include <thread>

namespace wrasse::bench {
namespace {

using namespace std::chrono_literals;

struct Case {
    const char* label;
    std::uint32_t width;
    std::uint32_t height;
    std::string errand;
    int count;
    Time pause{};  ///< Between frames, in which the caches go cold and the cores to sleep

    std::size_t bytes() const { return std::size_t{3} * width * height; }
};

struct Silence final : hosting::Surroundings {
    Time now() const override { return {}; }
    bool stopping() const override { return false; }
    std::string run_record() const override { return {}; }
    void expect_end(Time /*time*/) override {}
    void log(wrasse_log_level /*level*/, std::string_view /*text*/) override {}
    void metric(std::string_view /*name*/, double /*value*/) override {}
};

double childrens_seconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto seconds = [](const timeval& time) { return time.tv_sec + time.tv_usec / 1e6; };
    return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

hosting::Packet image_of(std::uint32_t width, std::uint32_t height) {
    const Image image{.height = height,
                      .width = width,
                      .encoding = "bgr8",
                      .step = 3 * width,
                      .data = std::vector<std::uint8_t>(std::size_t{3} * width * height, 7)};
    return {hosting::Layout::of(type_of<Image>()), &image, {}};
}

/// The CPU time of a child's whole life, and of the host meanwhile.
double life_seconds(const NodeType& type, const Case& given, int count, std::vector<Time>& delays) {
    const hosting::Packet frame = image_of(given.width, given.height);
    const hosting::Packet prompt = given.errand == "give" ? image_of(0, 0) : frame;
    const double before = childrens_seconds();
    const double host = cpu_seconds([&] {
        Silence silence;
        const auto child =
            perform_in_child(type, {.path = "node", .folder = "", .input_connected = {1}, .output_connected = {1}},
                             silence, {.program = testing::build_folder() / "bin/wrasse", .memory_bytes = 1U << 30});
        child->set(0, given.errand, {});
        child->signal(WRASSE_START, {});
        for (int index = 0; index <= count; ++index) {
            const hosting::Packet& packet = index == 0 ? frame : prompt;
            const wrasse_message message{packet.data(), 0};
            const auto began = std::chrono::steady_clock::now();
            child->dispatch({WRASSE_MESSAGE, 0, 0, &message, nullptr, nullptr, 0}, {&packet, 1});
            delays.push_back(std::chrono::steady_clock::now() - began);
            auto& sent = child->effects().sent;
            if (child->is_lost() || (given.errand != "take" && sent.at(0).second.weight() != frame.weight()))
                std::abort();
            sent.clear();
            std::this_thread::sleep_for(given.pause);
        }
    });
    return host + childrens_seconds() - before;
}

/// The plain way: the bytes go through a Unix socket, with nothing to encode, watch or allocate, and one byte answers.
double socket_seconds(const Case& given) {
    std::array<int, 2> ends{};
    launch::checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), "cannot make a socket");
    const launch::Descriptor near{ends[0]};
    const launch::Descriptor far{ends[1]};
    const std::size_t there = given.errand == "give" ? 1 : given.bytes();
    const std::size_t back = given.errand == "take" ? 1 : given.bytes();
    std::vector<char> ours(given.bytes(), 7);
    std::vector<char> theirs(given.bytes(), 7);
    return cpu_seconds([&] {
        const std::jthread peer{[&] {
            for (int index = 0; index < given.count; ++index) {
                recv(far.number(), theirs.data(), there, MSG_WAITALL);
                send(far.number(), theirs.data(), back, 0);
            }
        }};
        for (int index = 0; index < given.count; ++index) {
            send(near.number(), ours.data(), there, 0);
            recv(near.number(), ours.data(), back, MSG_WAITALL);
            std::this_thread::sleep_for(given.pause);
        }
    });
}

}  // namespace
}  // namespace wrasse::bench

int main() {
    using namespace wrasse;
    using namespace wrasse::bench;
    const NodeType type = Catalogue{{testing::build_folder() / "bench/isolate"}}.load("crossing.node");
    const std::array cases{Case{"640x480 into the child", 640, 480, "take", 1000},
                           Case{"640x480 out of the child", 640, 480, "give", 1000},
                           Case{"640x480 there and back", 640, 480, "reply", 500},
                           Case{"640x480 into the child, at 30 Hz", 640, 480, "take", 60, 33ms},
                           Case{"1920x1080 into the child", 1920, 1080, "take", 100},
                           Case{"1920x1080 there and back", 1920, 1080, "reply", 50},
                           Case{"48 bytes there and back", 4, 4, "reply", 5000},
                           Case{"48 bytes there and back, at 30 Hz", 4, 4, "reply", 60, 33ms}};

    Comparison comparison{"isolate", "us of CPU a message"};
    std::string report;
    for (const Case& given : cases) {
        std::vector<Time> delays;
        // Less a life with only the first frame, so that starting a process does not count.
        const auto isolated = [&] {
            const double seconds =
                life_seconds(type, given, given.count, delays) - life_seconds(type, given, 0, delays);
            return 1e6 * seconds / given.count;
        };
        comparison.compare(given.label, isolated,
                           {{"socket", [&] { return 1e6 * socket_seconds(given) / given.count; }}});
        std::ranges::sort(delays);
        report += fmt::format("{}: an event takes {:.0f} us at the median, and {:.0f} us at the 99th percentile.\n",
                              given.label, 1e6 * to_seconds(delays[delays.size() / 2]),
                              1e6 * to_seconds(delays[delays.size() * 99 / 100]));
    }
    fmt::print("{}", report);
}
