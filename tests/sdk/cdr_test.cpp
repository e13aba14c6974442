#include <wrasse/cdr.hpp>
#include <wrasse/hosting/packet.hpp>
#include <wrasse/messages/image.hpp>

#include <fastcdr/Cdr.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace wrasse {
namespace {

using eprosima::fastcdr::Cdr;

struct Part {
    std::uint8_t tag = 0;
    Text name{};
};
WRASSE_MESSAGE(Part, "test_msgs/Part", "", tag, name);

struct Whole {
    bool flag = false;
    std::int64_t wide = 0;
    std::array<std::int16_t, 3> fixed{};
    Array<double> reals{};
    Array<Part> parts{};
    float last = 0;
};
WRASSE_MESSAGE(Whole, "test_msgs/Whole", "", flag, wide, fixed, reals, parts, last);

/// What Fast CDR, the encoder under ROS 2, makes of the values that `write` gives it.
template <class Write>
std::vector<std::byte> as_ros_encodes(const Write& write) {
    std::vector<std::byte> bytes(1 << 16);
    eprosima::fastcdr::FastBuffer buffer{reinterpret_cast<char*>(bytes.data()), bytes.size()};
    Cdr stream{buffer, Cdr::LITTLE_ENDIANNESS, Cdr::DDS_CDR};
    stream.serialize_encapsulation();
    write(stream);
    bytes.resize(stream.getSerializedDataLength());
    return bytes;
}

const Whole sample{true, -5, {1, 2, 3}, {0.5, 1.5}, {{1, "one"}, {2, ""}}, 2.5F};

TEST(Cdr, EncodesAsFastCdrDoesAndDecodesItBack) {
    EXPECT_TRUE(rc::check([](bool flag, std::int64_t wide, std::array<std::int16_t, 3> fixed,
                             const std::vector<double>& reals, const std::vector<std::string>& names, float last) {
        std::vector<Part> parts;
        parts.reserve(names.size());
        for (const std::string& name : names) parts.push_back({9, name});
        const std::vector<std::byte> expected = as_ros_encodes([&](Cdr& stream) {
            stream << flag << wide << fixed << reals << static_cast<std::uint32_t>(names.size());
            for (const std::string& name : names) stream << std::uint8_t{9} << name;
            stream << last;
        });
        RC_ASSERT(cdr::encode(Whole{flag, wide, fixed, reals, parts, last}) == expected);
        RC_ASSERT(cdr::encode(cdr::decode<Whole>(expected)) == expected);
    }));
}

TEST(Cdr, EncodesAnImageAsRos2Does) {
    const Image image{{{3, 4}, "down"}, 1, 2, "mono8", 0, 2, {7, 8}};
    EXPECT_EQ(cdr::encode(image), as_ros_encodes([](Cdr& stream) {
                  stream << 3 << 4U << "down" << 1U << 2U << "mono8" << std::uint8_t{0} << 2U
                         << std::vector<std::uint8_t>{7, 8};
              }));
}

TEST(Cdr, RefusesBytesCutOffAnywhere) {
    const std::vector<std::byte> bytes = cdr::encode(sample);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(cdr::decode<Whole>({bytes.data(), size}), std::runtime_error) << size;
    }
}

TEST(Cdr, RefusesALengthThatTheBytesCannotHold) {
    const auto huge = as_ros_encodes([](Cdr& stream) {
        stream << true << std::int64_t{} << std::array<std::int16_t, 3>{} << 0U << UINT32_MAX << 0.0;
    });
    EXPECT_THROW(cdr::decode<Whole>(huge), std::runtime_error);
}

TEST(Cdr, SpellsASchemaAsRos2Does) {
    EXPECT_EQ(cdr::schema(type_of<Whole>()),
              "bool flag\nint64 wide\nint16[3] fixed\nfloat64[] reals\ntest_msgs/Part[] parts\nfloat32 last\n" +
                  std::string(80, '=') + "\nMSG: test_msgs/Part\nuint8 tag\nstring name\n");
}

TEST(Packet, KeepsNestedArraysAliveWithoutCopyingThem) {
    const auto& layout = hosting::Layout::of(type_of<Whole>());
    std::optional<Whole> message = cdr::decode<Whole>(cdr::encode(sample));
    const Part* const parts = message->parts.data();
    const hosting::Packet packet{layout, &*message, Time{}};
    message.reset();
    EXPECT_EQ(static_cast<const Whole*>(packet.data())->parts.data(), parts);
    EXPECT_EQ(parts[0].name, "one");
}

TEST(Packet, StampsAHeaderWithItsTime) {
    const auto& layout = hosting::Layout::of(type_of<Image>());
    const Image image;
    const hosting::Packet packet{layout, &image, from_seconds(2.25)};
    const Stamp& stamp = static_cast<const Image*>(packet.data())->header.stamp;
    EXPECT_EQ(stamp.sec, 2);
    EXPECT_EQ(stamp.nanosec, 250'000'000);
}

}  // namespace
}  // namespace wrasse
