/// The ROS 2 nodes against Cyclone DDS, whose compiler made its types from ros.idl.
#include "participant.hpp"
#include "support/files.hpp"
#include "support/processes.hpp"
#include "support/program.hpp"

#include <dds/dds.h>
#include <gmock/gmock.h>
#include <ros.h>
#include <sched.h>
#include <unistd.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/compressed_image.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>

namespace wrasse::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Moves the process to a computer of its own, with one interface besides loopback, which Cyclone prefers.
bool leave_the_network() {
    const std::string user = "0 " + std::to_string(getuid()) + " 1";
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return false;
    std::ofstream{"/proc/self/uid_map"} << user;
    return Program{{"sh", "-ec",
                    "ip link set lo up; ip link add name eth0 up type veth peer name eth1; ip link set eth1 up;"
                    "ip address add 10.0.0.1/24 dev eth0"}}
               .wait()
               .status == 0;
}

Time utc() { return std::chrono::system_clock::now().time_since_epoch(); }
char* text(const char* literal) { return const_cast<char*>(literal); }
builtin_interfaces_msg_dds__Time_ stamp_of(Time time) {
    return {static_cast<std::int32_t>(time / 1s), static_cast<std::uint32_t>((time % 1s).count())};
}

// Each of these reads a message of either side, by the names of its fields.
using Numbers = std::vector<double>;
Numbers operator+(Numbers left, const Numbers& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}
Numbers all(const auto& numbers) { return {std::begin(numbers), std::end(numbers)}; }
Numbers all(const Text& name) { return all(name.view()); }
Numbers all(char* name) { return all(std::string_view{name}); }
Numbers all(const dds_sequence_octet& bytes) { return all(std::span{bytes._buffer, bytes._length}); }
Numbers xyz(const auto& v) { return {v.x, v.y, v.z}; }
Numbers of_pose(const auto& m) { return xyz(m.position) + xyz(m.orientation) + Numbers{m.orientation.w}; }
constexpr auto of_twist = [](const auto& m) { return xyz(m.linear) + xyz(m.angular); };

class Ros : public ::testing::Test {
protected:
    void SetUp() override {
        static const bool is_alone = leave_the_network();
        if (!is_alone) {
            ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs network namespaces";
            GTEST_SKIP() << "this system does not let a user make a network namespace";
        }
        domain = dds_create_domain(7, "<Discovery><ParticipantIndex>auto</ParticipantIndex></Discovery>");
        participant = dds_create_participant(7, nullptr, nullptr);
        ASSERT_GT(participant, 0);
    }
    void TearDown() override { dds_delete(domain); }

    dds_entity_t open(decltype(dds_create_reader) create, const dds_topic_descriptor_t& type, const char* topic,
                      dds_reliability_kind_t reliability = DDS_RELIABILITY_RELIABLE) const {
        const std::unique_ptr<dds_qos_t, decltype(&dds_delete_qos)> qos{dds_create_qos(), dds_delete_qos};
        dds_qset_reliability(qos.get(), reliability, DDS_SECS(1));
        // As ROS 2 does.
        const dds_data_representation_id_t plain = DDS_DATA_REPRESENTATION_XCDR1;
        dds_qset_data_representation(qos.get(), 1, &plain);
        return create(participant, dds_create_topic(participant, &type, topic, nullptr, nullptr), qos.get(), nullptr);
    }

    static Harness& aim(Harness& node, const std::string& topic) { return node.set("topic", topic).set("domain", 7); }

    /// Writes until the node has sent something.
    static bool deliver(dds_entity_t writer, const void* theirs, Harness& node) {
        node.start().advance(1h);
        return eventually([&] {
            dds_write(writer, theirs);
            return !node.produce(1).times("message").empty();
        });
    }

    /// The message is on loan until the reader's next.
    template <class Theirs>
    static const Theirs* take(dds_entity_t reader) {
        void* loan = nullptr;
        dds_sample_info_t info;
        return dds_take(reader, &loan, &info, 1, 1) == 1 && info.valid_data ? static_cast<Theirs*>(loan) : nullptr;
    }

    template <class Ours, class Theirs>
    void expect_both_ways(const std::string& kind, const dds_topic_descriptor_t& type, const Theirs& theirs,
                          const auto& numbers) {
        Harness subscriber{"dds.subscribe_" + kind};
        ASSERT_TRUE(deliver(open(dds_create_writer, type, "rt/to/wrasse"), &theirs, aim(subscriber, "/to/wrasse")));
        const auto ours = subscriber.last<Ours>("message");
        EXPECT_EQ(numbers(ours), numbers(theirs));

        Harness publisher{"dds.publish_" + kind};
        aim(publisher, "/from/wrasse");
        const dds_entity_t reader = open(dds_create_reader, type, "rt/from/wrasse");
        const Theirs* back = nullptr;
        ASSERT_TRUE(eventually([&] {
            publisher.feed("message", ours);
            std::this_thread::sleep_for(50ms);
            return (back = take<Theirs>(reader)) != nullptr;
        }));
        EXPECT_EQ(numbers(*back), numbers(theirs));
    }

    /// In seconds, of a pose that was `age` old when a computer whose clock is `ahead` wrote it.
    double age_heard(const char* stamps, Time ahead, Time age) {
        Harness node{"dds.subscribe_pose"};
        aim(node, "/pose").set("stamps", std::string{stamps}).start().advance(2h);
        const dds_entity_t writer = open(dds_create_writer, geometry_msgs_msg_dds__PoseStamped__desc, "rt/pose");
        EXPECT_TRUE(eventually([&] {
            const Time written = utc() + ahead;
            const geometry_msgs_msg_dds__PoseStamped_ pose{{stamp_of(written - age), text("")}, {}};
            dds_write_ts(writer, &pose, written.count());
            return !node.produce(1).times("message").empty();
        }));
        dds_delete(writer);
        return to_seconds(2h - node.times("message").at(0));
    }

    dds_entity_t domain = 0;
    dds_entity_t participant = 0;
    const std_msgs_msg_dds__Header_ header{{}, text("base_link")};
};

TEST_F(Ros, TwistsCrossBothWays) {
    expect_both_ways<Twist>("twist", geometry_msgs_msg_dds__Twist__desc,
                            geometry_msgs_msg_dds__Twist_{{1, 2, 3}, {4, 5, 6}}, of_twist);
}

TEST_F(Ros, PosesCrossBothWays) {
    expect_both_ways<PoseStamped>("pose", geometry_msgs_msg_dds__PoseStamped__desc,
                                  geometry_msgs_msg_dds__PoseStamped_{header, {{1, 2, 3}, {4, 5, 6, 7}}},
                                  [](const auto& m) { return all(m.header.frame_id) + of_pose(m.pose); });
}

TEST_F(Ros, OdometryCrossesBothWays) {
    const nav_msgs_msg_dds__Odometry_ theirs{
        header, text("body"), {{{1, 2, 3}, {4, 5, 6, 7}}, {8, 9}}, {{{10, 11, 12}, {13, 14, 15}}, {16, 17}}};
    expect_both_ways<Odometry>("odometry", nav_msgs_msg_dds__Odometry__desc, theirs, [](const auto& m) {
        return all(m.child_frame_id) + of_pose(m.pose.pose) + all(m.pose.covariance) + of_twist(m.twist.twist) +
               all(m.twist.covariance);
    });
}

TEST_F(Ros, ImusCrossBothWays) {
    const sensor_msgs_msg_dds__Imu_ theirs{header, {1, 2, 3, 4}, {5, 6}, {7, 8, 9}, {10, 11}, {12, 13, 14}, {15, 16}};
    expect_both_ways<Imu>("imu", sensor_msgs_msg_dds__Imu__desc, theirs, [](const auto& m) {
        return xyz(m.orientation) + Numbers{m.orientation.w} + all(m.orientation_covariance) + xyz(m.angular_velocity) +
               all(m.angular_velocity_covariance) + xyz(m.linear_acceleration) + all(m.linear_acceleration_covariance);
    });
}

TEST_F(Ros, LargeImagesCrossBothWays) {
    std::vector<std::uint8_t> pixels(641 * 481 * 3);
    for (std::size_t index = 0; index < pixels.size(); ++index) pixels[index] = index % 251;
    const auto size = static_cast<std::uint32_t>(pixels.size());
    const sensor_msgs_msg_dds__Image_ theirs{
        header, 481, 641, text("bgr8"), 0, 641 * 3, {size, size, pixels.data(), false}};
    expect_both_ways<Image>("image", sensor_msgs_msg_dds__Image__desc, theirs, [](const auto& m) {
        return all(std::array{m.height, m.width, m.step}) + all(m.encoding) + all(m.data);
    });
}

TEST_F(Ros, CompressedImagesCrossBothWays) {
    std::array<std::uint8_t, 5> bytes{0xff, 0xd8, 1, 2, 3};
    expect_both_ways<CompressedImage>(
        "compressed_image", sensor_msgs_msg_dds__CompressedImage__desc,
        sensor_msgs_msg_dds__CompressedImage_{header, text("jpeg"), {5, 5, bytes.data(), false}},
        [](const auto& m) { return all(m.format) + all(m.data); });
}

TEST_F(Ros, MalformedImagesAreCountedAndRgbBecomesBgr) {
    Harness node{"dds.subscribe_image"};
    aim(node, "/image").start();
    dds::Writer raw{dds::join({.domain = 7}), {"rt/image", "sensor_msgs::msg::dds_::Image_"}};
    ASSERT_TRUE(eventually([&] {
        raw.write({std::byte{0}, std::byte{1}, std::byte{0}, std::byte{0}});
        return node.produce(1).metrics().contains("malformed");
    }));
    EXPECT_THAT(node.warnings(), ElementsAre(HasSubstr("cut off")));

    std::array<std::uint8_t, 3> pixel{1, 2, 3};
    sensor_msgs_msg_dds__Image_ image{header, 1, 1, text("rgb8"), 0, 3, {3, 3, pixel.data(), false}};
    const dds_entity_t writer = open(dds_create_writer, sensor_msgs_msg_dds__Image__desc, "rt/image");
    ASSERT_TRUE(deliver(writer, &image, node));
    EXPECT_THAT(all(node.last<Image>("message").data), ElementsAre(3, 2, 1));

    const double before = node.metrics().at("malformed");
    image.height = 2;
    dds_write(writer, &image);
    EXPECT_TRUE(eventually([&] { return node.produce(1).metrics().at("malformed") == before + 1; }));
}

TEST_F(Ros, ASkewedClockDoesNotMakeOldDataFresh) {
    const auto about = [](double age) { return ::testing::AllOf(::testing::Ge(age), ::testing::Lt(age + 60)); };
    EXPECT_THAT(age_heard("utc", 0s, 100s), about(100));
    EXPECT_THAT(age_heard("utc", 1h, 100s), about(100));
    EXPECT_THAT(age_heard("utc", -1h, 100s), about(3700));
    EXPECT_THAT(age_heard("utc", 0s, -1h), about(0));
    EXPECT_THAT(age_heard("sender", -1h, 100s), about(100));
    EXPECT_THAT(age_heard("ignored", 1h, 100s), about(0));
}

TEST_F(Ros, WhatIsOlderThanTheRunIsDroppedAndNotMovedToItsStart) {
    Harness node{"dds.subscribe_pose"};
    aim(node, "/pose");
    const dds_entity_t writer = open(dds_create_writer, geometry_msgs_msg_dds__PoseStamped__desc, "rt/pose");
    const geometry_msgs_msg_dds__PoseStamped_ simulated{{stamp_of(12s), text("")}, {}};
    ASSERT_TRUE(
        eventually([&] { return dds_write(writer, &simulated), node.produce(1).metrics().contains("outdated"); }));
    EXPECT_GE(node.metrics().at("outdated"), 1);
    EXPECT_THAT(node.times("message"), ElementsAre());
    EXPECT_THAT(node.warnings(), ElementsAre(HasSubstr("set stamps")));
}

TEST_F(Ros, AStampIsTheObservationsTimeInUtc) {
    Harness node{"dds.publish_imu"};
    aim(node, "/imu").start().advance(1000s);
    const dds_entity_t reader = open(dds_create_reader, sensor_msgs_msg_dds__Imu__desc, "rt/imu");
    const Time began = utc();
    const sensor_msgs_msg_dds__Imu_* imu = nullptr;
    ASSERT_TRUE(eventually([&] {
        node.feed("message", Imu{}, 400s);
        return (imu = take<sensor_msgs_msg_dds__Imu_>(reader)) != nullptr;
    }));
    const Time stamp = std::chrono::seconds{imu->header.stamp.sec} + Time{imu->header.stamp.nanosec};
    EXPECT_GE(stamp, began - 600s);
    EXPECT_LE(stamp, utc() - 600s);
}

TEST_F(Ros, TheLastTwistIsZero) {
    Harness node{"dds.publish_twist"};
    aim(node, "/cmd_vel");
    const dds_entity_t reader = open(dds_create_reader, geometry_msgs_msg_dds__Twist__desc, "rt/cmd_vel");
    const auto reads = [&](double speed) {
        const auto* twist = take<geometry_msgs_msg_dds__Twist_>(reader);
        return twist != nullptr && twist->linear.x == speed;
    };
    ASSERT_TRUE(eventually([&] { return node.feed("message", Twist{.linear = {.x = 1}}), reads(1); }));
    node.stop();
    EXPECT_TRUE(eventually([&] { return reads(0); }));
}

TEST_F(Ros, ABestEffortPublisherIsHeardOrElseNamed) {
    const dds_entity_t writer =
        open(dds_create_writer, geometry_msgs_msg_dds__Twist__desc, "rt/twist", DDS_RELIABILITY_BEST_EFFORT);
    const geometry_msgs_msg_dds__Twist_ twist{};
    Harness lax{"dds.subscribe_twist"};
    EXPECT_TRUE(deliver(writer, &twist, aim(lax, "/twist").set("reliable", false)));
    Harness strict{"dds.subscribe_twist"};
    aim(strict, "/twist").set("reliable", true);
    ASSERT_TRUE(eventually([&] { return !strict.produce(1).warnings().empty(); }));
    EXPECT_THAT(strict.warnings(), Contains(HasSubstr("set reliable to false")));
}

TEST_F(Ros, APeerThatIsNotOneReachableComputerIsRefused) {
    for (const auto& [peer, cause] : {std::pair{"10.9.9.9", "no route"}, std::pair{"239.255.0.1", "one computer"},
                                      std::pair{"10.0.0.2:7400", "one computer"}}) {
        Harness node{"dds.publish_twist"};
        EXPECT_THAT([&] { aim(node, "/twist").set("peers", std::string{peer}).start(); },
                    ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
    }
}

}  // namespace
}  // namespace wrasse::testing
