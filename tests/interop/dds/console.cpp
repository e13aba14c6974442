/// console HOST HOSTS SECURITY HEARD [CHANNEL BYTES PERIOD_MS]...
///
/// A host that sends numbered parcels on each CHANNEL, and prints a line for each parcel on the channels HEARD: its
/// channel, its sender's process, its number, the milliseconds that it took, and whether it is whole.
#include <fmt/core.h>
#include <unistd.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/parcel.hpp>

#include <algorithm>
#include <cstring>
#include <thread>

namespace {

using namespace wrasse;
using Clock = std::chrono::steady_clock;

struct Label {
    pid_t sender;
    std::uint32_t number;
    Clock::time_point sent;
};

struct Stream {
    std::string channel;
    std::size_t size;
    std::chrono::milliseconds period;
    Clock::time_point due = Clock::now();
    std::uint32_t count = 0;
};

std::vector<std::uint8_t> contents(const Label& label, std::size_t size) {
    std::vector<std::uint8_t> bytes(size);
    for (std::size_t index = 0; index < size; index += 97) bytes[index] = index % 251 + label.number;
    std::memcpy(bytes.data(), &label, sizeof label);
    return bytes;
}

[[noreturn]] void speak(Harness& out, std::vector<Stream> streams) {
    while (true) {
        Stream& next = *std::ranges::min_element(streams, {}, &Stream::due);
        std::this_thread::sleep_until(next.due);
        next.due = std::max(next.due + next.period, Clock::now());
        out.feed("parcel", Parcel{next.channel, contents({getpid(), next.count++, Clock::now()}, next.size)});
    }
}

[[noreturn]] void listen(Harness& in) {
    for (std::size_t warned = 0;; std::fflush(stdout)) {
        for (const Parcel& parcel : in.produce(1).sent<Parcel>("parcel")) {
            Label label{};
            std::memcpy(&label, parcel.bytes.data(), sizeof label);
            fmt::print("{} {} {} {:.2f} {}\n", parcel.channel.view(), label.sender, label.number,
                       to_seconds(Clock::now() - label.sent) * 1e3,
                       std::ranges::equal(parcel.bytes, contents(label, parcel.bytes.size())));
        }
        for (; warned < in.warnings().size(); ++warned) fmt::print(stderr, "{}\n", in.warnings()[warned]);
        in.clear();
    }
}

}  // namespace

int main(int count, char** words) try {
    std::vector<Stream> streams;
    std::string spoken;
    for (int index = 5; index + 2 < count; index += 3) {
        streams.push_back(
            {words[index], std::stoul(words[index + 1]), std::chrono::milliseconds{std::stol(words[index + 2])}});
        spoken += streams.back().channel + ',';
    }
    Harness in{"dds.link_in"};
    Harness out{"dds.link_out"};
    for (Harness* end : {&in, &out}) {
        end->set("host", std::string{words[1]}).set("hosts", std::string{words[2]});
        end->set("security", std::string{words[3]}).set("channels", end == &in ? words[4] : spoken).start();
    }
    fmt::print(stderr, "started\n");
    const std::jthread speaker{speak, std::ref(out), streams};
    listen(in);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
