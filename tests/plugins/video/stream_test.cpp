#include <gmock/gmock.h>
#include <sys/stat.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>

#include "camera.hpp"
#include "fixtures.hpp"
#include "server.hpp"

namespace wrasse::video {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

class Streams : public WithFolder {
protected:
    /// The numbered video as an MPEG transport stream.
    const std::string& video() const {
        static const std::string bytes = read_file(numbered("a.ts", "-c:v libx264 -g 10 -bf 0 -crf 10"));
        return bytes;
    }

    /// Part `index` of the video, repeated for ever.
    std::string datagram(int index) const {
        constexpr std::size_t size = 4 * 188;
        return video().substr(index % ((video().size() + size - 1) / size) * size, size);
    }

    std::string rtp_packet(int index) const {
        const char high = static_cast<char>(index >> 8);
        const char low = static_cast<char>(index);
        return std::string{'\x80', 33, high, low, 0, 0, high, low, 0, 0, 0, 1} + datagram(index);
    }

    static std::string session(int port) {
        return fmt::format("v=0\r\ns=dive\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=video {} RTP/AVP 33\r\n", port);
    }

    void serve_rtsp(const Connection& client) const {
        for (std::string request; !request.starts_with("PLAY") && !(request = client.request()).empty();) {
            const std::string body = request.starts_with("DESCRIBE") ? session(0) : "";
            client.send(fmt::format(
                "RTSP/1.0 200 OK\r\nCSeq: {}\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
                "Content-Length: {}\r\n\r\n{}",
                std::stoi(request.substr(request.find("CSeq:") + 5)), body.size(), body));
        }
        for (std::size_t i = 0; i < video().size() / datagram(0).size(); ++i) {
            const std::string packet = rtp_packet(static_cast<int>(i));
            client.send(std::string{'$', 0, static_cast<char>(packet.size() >> 8), static_cast<char>(packet.size())} +
                        packet);
        }
    }

    /// A stream that is joined midway shows its frames in order from a key frame on.
    static void expect_joined_midway(const Reading& reading) {
        const std::vector<int> numbers = reading.numbers();
        EXPECT_NE(std::ranges::search(numbers, count_up(10, 20)).size(), 0) << ::testing::PrintToString(numbers);
    }

    void SetUp() override { ASSERT_FALSE(video().empty()); }
};

TEST_F(Streams, ThatStallOrCloseAreOpenedAgain) {
    for (const std::string scheme : {"tcp", "http", "rtsp"}) {
        const TcpServer server([&](const Connection& client) {
            if (scheme == "http" && !client.request().empty()) client.send("HTTP/1.0 200 OK\r\n\r\n");
            scheme == "rtsp" ? serve_rtsp(client) : client.send(video());
            if (client.number == 1) client.hang_up();
        });
        const Reading reading(server.uri(scheme), {.count = 90}, {.timeout = 500ms});
        const std::vector<int> numbers = reading.numbers();
        EXPECT_EQ(std::vector(numbers.begin(), numbers.begin() + 30), count_up(0, 30)) << scheme;
        EXPECT_EQ(std::ranges::count(numbers, 0), 3) << scheme;
        EXPECT_EQ(reading.reconnections, 2) << scheme;
        EXPECT_THAT(reading.warnings.at(0), HasSubstr("no video came for 0.5 s")) << scheme;
    }
}

TEST_F(Streams, AreGivenUpOnlyIfAskedOrIfTheyNeverWorked) {
    const TcpServer server([&](const Connection& client) {
        if (client.number == 0) client.send(video());
    });
    EXPECT_THAT(refusal(server.uri("tcp"), {}, {.timeout = 200ms, .give_up = 100ms}), HasSubstr("no video came"));
    EXPECT_THAT(refusal(server.uri("tcp"), {}, {.timeout = 100ms}), HasSubstr("no video came"));
    const Socket deaf(SOCK_STREAM);
    EXPECT_THAT(refusal(fmt::format("rtsp://diver:secret@127.0.0.1:{}/a", deaf.port), {}, {.timeout = 100ms}),
                ::testing::AllOf(HasSubstr("Connection refused"), ::testing::Not(HasSubstr("secret"))));
}

TEST_F(Streams, ComeByUdp) {
    const int port = Socket(SOCK_DGRAM).port;
    const auto sender = udp_sender(port, [&](int i) { return datagram(i); });
    expect_joined_midway(Reading(fmt::format("udp://127.0.0.1:{}?localaddr=127.0.0.1", port), {.count = 80}));
}

TEST_F(Streams, ComeByRtpAsAnSdpFileDescribes) {
    const int port = Socket(SOCK_DGRAM).port;
    write_file(folder / "camera.sdp", session(port));
    const auto sender = udp_sender(port, [&](int i) { return rtp_packet(i); });
    expect_joined_midway(Reading(folder / "camera.sdp", {.count = 80}, {.options = "localaddr=127.0.0.1"}));
}

TEST_F(Streams, ComeThroughAPipeToItsEnd) {
    mkfifo((folder / "pipe").c_str(), 0600);
    const std::jthread writer([&] { write_file(folder / "pipe", video()); });
    EXPECT_EQ(Reading(folder / "pipe").numbers(), count_up(0, 40));
}

TEST_F(Streams, OfAFileOnAWebServerResumeWhereTheyStalledAndEnd) {
    const std::string file = read_file(numbered("a.mp4", "-c:v mjpeg -strict unofficial -movflags faststart"));
    const TcpServer server([&](const Connection& client) {
        client.request();
        client.send(fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", file.size()));
        client.send(file.substr(0, client.number == 0 ? file.size() * 3 / 4 : file.size()));
    });
    const Reading reading(server.uri("http", "/dives/a.mp4?key=1"), {}, {.timeout = 300ms});
    EXPECT_EQ(reading.numbers(), count_up(0, 40));
    EXPECT_EQ(reading.reconnections, 1);
    EXPECT_EQ(reading.sources.at(0), "a.mp4");
}

TEST_F(Streams, ThatBlockLetTheRunStop) {
    const TcpServer silent([](const Connection&) {});
    const TcpServer stalling([&](const Connection& client) { client.send(video()); });
    mkfifo((folder / "pipe").c_str(), 0600);
    const std::string udp = fmt::format("udp://127.0.0.1:{}?localaddr=127.0.0.1", Socket(SOCK_DGRAM).port);
    for (const std::string& uri : {silent.uri("tcp"), silent.uri("rtsp"), silent.uri("http"), stalling.uri("tcp"),
                                   silent.uri("http", "/a.mp4"), udp, (folder / "pipe").string()}) {
        const auto stop = std::chrono::steady_clock::now() + 100ms;
        const Reading reading(uri, {},
                              {.stopping = [&] { return std::chrono::steady_clock::now() > stop; }, .timeout = 24h});
        EXPECT_THAT(reading.warnings, ::testing::IsEmpty()) << uri;
    }
}

TEST_F(Streams, AreLiveAndMoveAStandingClockOn) {
    const TcpServer server([&](const Connection& client) { client.send(video()); });
    Harness node{"video.source"};
    node.set("uri", server.uri("tcp")).produce(3);
    EXPECT_EQ(node.pace(), WRASSE_LIVE);
    EXPECT_THAT(node.times("image"), ::testing::ElementsAre(0ms, 40ms, 80ms));
}

TEST(Cameras, GiveFramesOfTheChosenSizeAtTheirOwnTimes) {
    const MockCamera camera;
    const Reading reading(MockCamera::device, {.count = 12}, {.options = "video_size=96x64"});
    EXPECT_EQ(reading.numbers(), count_up(0, 12));
    EXPECT_EQ(reading.images.back().size(), cv::Size(96, 64));
    EXPECT_EQ(reading.times.back(), 11 * 40'000'000);
}

TEST(Cameras, ThatStallOrAreUnpluggedAreOpenedAgain) {
    for (const int fault : {EAGAIN, ENODEV}) {
        const MockCamera camera(3, fault);
        const Reading reading(MockCamera::device, {.count = 5}, {.timeout = 300ms});
        EXPECT_THAT(reading.numbers(), ::testing::ElementsAre(0, 1, 2, 0, 1)) << fault;
        EXPECT_EQ(reading.reconnections, 1) << fault;
    }
}

TEST(Cameras, AreToldFromOtherDevices) {
    EXPECT_TRUE(Address("/dev/null").is_live());
    EXPECT_THAT(refusal("/dev/null", {}, {.timeout = 0s}), HasSubstr("not a V4L2 camera"));
}

}  // namespace
}  // namespace wrasse::video
