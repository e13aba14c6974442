#include "topic_map.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace wrasse::report {
namespace {

constexpr common::DownwardCamera map_camera{.field_of_view = std::numbers::pi / 2, .yaw = 0, .altitude = 2};

/// Swims east, on a UTM grid, along the edge between word 0 to the north and word 1 to the south.
FloorWords swim_east(double metres, double step) {
    std::vector<std::uint16_t> ids;
    std::vector<float> x, y;
    for (int i = 0; i < 40 * 40; ++i) {
        x.push_back(i % 40 + 0.5F);
        y.push_back(std::floor(i / 40.0F) + 0.5F);
        ids.push_back(x.back() > 20);
    }
    const Topics frame{.words = {.width = 40, .height = 40, .ids = ids, .x = x, .y = y},
                       .labels = std::vector<std::uint8_t>(ids.begin(), ids.end())};
    FloorWords floor{map_camera};
    for (int i = 0; i * step < metres; ++i) floor.add(frame, {.position = {5e5 + i * step, 5e6}});
    return floor;
}

void expect_north_and_south(const FloorWords& floor, const Topics& latest, int north, int south, double metres) {
    const std::vector<MappedSquare> squares = map_topics(floor, latest);
    for (const auto& [index, topic] : squares) ASSERT_EQ(topic, index.second >= 0 ? north : south);
    const double width = std::max(4.0, 2 * floor.side());
    EXPECT_NEAR(squares.size() * floor.side() * floor.side() / (width * (metres + 3.5)), 1, 0.05);
}

TEST(TopicMap, ColoursTheGroundByTheFinalModelThoughTheTopicsChangedPlaces) {
    const Topics latest{.distribution = {0.3, 0.3, 0.4}, .word_given_topic = {0.01, 0.5, 0.99, 0.99, 0.5, 0.01}};
    expect_north_and_south(swim_east(20, 0.1), latest, 2, 0, 20);
}

TEST(TopicMap, KeepsTheLabelsAsGivenWhereThereIsNoModel) {
    expect_north_and_south(swim_east(20, 0.1), {.distribution = {0.5, 0.5}}, 0, 1, 20);
}

TEST(TopicMap, CoversALongDiveWithLargerSquaresAndNoMoreMemory) {
    const FloorWords floor = swim_east(5000, 3);
    EXPECT_LE(floor.tiles().size(), FloorWords::most_tiles);
    EXPECT_GT(floor.side(), swim_east(20, 1).side());
    expect_north_and_south(floor, {.distribution = {0.5, 0.5}}, 0, 1, 5000);
}

}  // namespace
}  // namespace wrasse::report
