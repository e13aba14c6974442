#include "corrector.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/node.hpp>

#include <cmath>

namespace colour {

using namespace wrasse;

struct Memory {
    Cast cast{};
    std::int64_t time = 0;  ///< Of the last frame, in nanoseconds
};
WRASSE_MESSAGE(Memory, "colour_msgs/Memory", "The state of colour.correct", cast, time);

struct Correct : Node {
    Input<Image> input{this, "image", "Underwater frames. Grey ones pass unchanged"};
    Output<Image> output{this, "image", "Without the water's cast and veil"};
    Param<double> contrast{this, "contrast", 0.18, between(0.01, 0.5), "The least spread of brightness", adjustable};
    Param<double> max_gain{this, "max_gain", 4.0, between(1, 20), "Bounds the stretch, and with it noise", adjustable};
    Param<double> memory_s{this, "memory_s", 2.0, above(0), "How slowly it follows the water, against flicker"};

    Memory memory;

    void process() override {
        if (channels(*input) == 1) return output.send(*input);
        const Time elapsed = observed() - Time{std::exchange(memory.time, observed().count())};
        learn(memory.cast, *input, 1 - std::exp(-std::abs(to_seconds(elapsed)) / *memory_s));

        const Corrector corrector{memory.cast, *contrast, *max_gain};
        Image corrected = *input;
        corrected.step = 3 * input->width;
        Buffer<std::uint8_t> pixels = allocate<std::uint8_t>(std::size_t{corrected.step} * input->height);
        for (std::uint32_t y = 0; y < input->height; ++y) {
            corrector.correct(input->row(y), pixels.data() + std::size_t{y} * corrected.step);
        }
        corrected.data = std::move(pixels);
        output.send(corrected);
    }

    Bytes save() const override { return cdr::encode(memory); }
    void restore(std::span<const std::byte> state) override { memory = cdr::decode<Memory>(state); }
};
WRASSE_NODE(Correct, "colour.correct", "Removes the water's colour cast and veil");

}  // namespace colour
