#include "standard.hpp"

#include <wrasse/hosting/hash.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>
#include <wrasse/specimens.hpp>

#include <cmath>
#include <optional>

namespace wrasse::specimens {
namespace {

using hosting::Packet;

constexpr std::uint32_t view_width = 160, view_height = 120;
constexpr std::uint32_t vocabulary_size = 64, topic_count = 4, word_count = 200;

template <Message T>
bool is(const wrasse_type& type) {
    return hosting::fingerprint(type) == hosting::fingerprint(type_of<T>());
}

template <Message T>
Packet packed(const T& message) {
    return {hosting::Layout::of(type_of<T>()), &message, {}};
}

std::uint64_t noise(std::uint64_t a, std::uint64_t b) { return hosting::Hash{}.add(a).add(b).value(); }

struct Picture {
    std::uint32_t width = view_width, height = view_height, channels = 3, padding = 0, shift = 0;
    std::optional<std::uint8_t> level{};  ///< In place of the pattern of tiles
};

Packet image_of(const Picture& picture) {
    const std::uint32_t step = picture.width * picture.channels + picture.padding;
    std::vector<std::uint8_t> pixels(std::size_t{step} * picture.height);
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        const std::size_t x = at % step / picture.channels + picture.shift, y = at / step;
        pixels[at] = picture.level.value_or(noise(x / 8, y / 8) >> (8 * (at % step % picture.channels)));
    }
    return packed(Image{.height = picture.height,
                        .width = picture.width,
                        .encoding = picture.channels == 1 ? "mono8" : "bgr8",
                        .step = step,
                        .data = pixels});
}

Words words_of(int index, std::uint32_t count) {
    std::vector<std::uint16_t> ids;
    std::vector<float> x, y;
    for (std::uint32_t word = 0; word < count; ++word) {
        const std::uint64_t bits = noise(index, word);
        ids.push_back((bits % 16 + 3 * index) % vocabulary_size);
        x.push_back((bits >> 16) % view_width);
        y.push_back((bits >> 32) % view_height);
    }
    return {view_width, view_height, vocabulary_size, 1, ids, x, y, std::vector<float>(count, 8)};
}

/// Each topic owns a run of the vocabulary.
Topics topics_of(const Words& words) {
    constexpr std::uint32_t run = vocabulary_size / topic_count;
    std::vector<std::uint8_t> labels;
    const float share = 1.0F / (words.ids.size() + topic_count);
    std::vector<float> distribution(topic_count, share);
    for (const std::uint16_t id : words.ids) distribution[labels.emplace_back(id / run)] += share;
    std::vector<float> model(vocabulary_size * topic_count, 0.1F / (vocabulary_size - run));
    for (std::uint32_t id = 0; id < vocabulary_size; ++id) model[id * topic_count + id / run] = 0.9F / run;
    return {words, labels, distribution, 20, model};
}

Steering steering_of(int index) {
    Steering steering{.yaw_uncertainty = 0.5, .pitch_uncertainty = 0.5};
    steering.yaw.fill(0.05F);
    steering.pitch.fill(0.05F);
    steering.yaw[index / 4 % steering_classes] = steering.pitch[straight_ahead] = 0.7F;
    return steering;
}

}  // namespace

Packet standard_example(const wrasse_type& type, int index, Time time) {
    const auto count = static_cast<std::uint32_t>(index);
    if (is<Image>(type)) return image_of({.shift = 2 * count});
    if (is<Frame>(type)) return packed(Frame{count, "specimen"});
    if (is<Words>(type)) return packed(words_of(index, word_count));
    if (is<Topics>(type)) return packed(topics_of(words_of(index, word_count)));
    if (is<Summary>(type))
        return packed(Summary{{{time.count(), topics_of(words_of(index, word_count)).distribution}}});
    if (is<Steering>(type)) return packed(steering_of(index));
    if (is<Point>(type)) return packed(Point{0.05 * index, 0, -3});
    if (is<Quaternion>(type)) return packed(Quaternion{0, 0, std::sin(0.01 * index), std::cos(0.01 * index)});
    if (is<Range>(type)) return packed(Range{.min_range = 0.3F, .max_range = 30, .range = 2 + 0.01F * index});
    return {};
}

std::vector<std::pair<const char*, Packet>> standard_edges(const wrasse_type& type) {
    if (is<Words>(type)) return {{"a view with no words", packed(words_of(0, 0))}};
    if (is<Topics>(type)) return {{"a view with no words", packed(topics_of(words_of(0, 0)))}};
    if (!is<Image>(type)) return {};
    return {{"an image of no pixels", image_of({.width = 0, .height = 0})},
            {"an image of one pixel", image_of({.width = 1, .height = 1})},
            {"a mono8 image", image_of({.channels = 1})},
            {"an image of 37 by 23 with padded rows", image_of({.width = 37, .height = 23, .padding = 5})},
            {"an image of 640 by 480", image_of({.width = 640, .height = 480})},
            {"a black image", image_of({.level = 0})},
            {"a white image", image_of({.level = 255})}};
}

void validate(const wrasse_type& type, const void* message) {
    if (!is<Image>(type)) return;
    const Image& image = *static_cast<const Image*>(message);
    if (image.encoding.view().empty()) throw std::runtime_error{"an image has no encoding"};
    const std::uint64_t least_step = std::uint64_t{image.width} * (image.encoding == "bgr8" ? 3 : 1);
    if (image.step < least_step || image.data.size() < std::uint64_t{image.step} * image.height) {
        throw std::runtime_error{"an image has less data than its width, height and step need"};
    }
}

}  // namespace wrasse::specimens
