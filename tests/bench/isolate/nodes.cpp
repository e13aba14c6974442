#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

namespace {

using namespace wrasse;

struct Crossing : Node {
    enum class Errand { take, give, reply };

    Input<Image> in{this, "in", "An image"};
    Output<Image> out{this, "out", "An image"};
    Param<Errand> errand{this, "errand", Errand::take, one_of({"take", "give", "reply"}),
                         "Send nothing, the first image again, or a new one for each"};

    void process() override {
        if (*errand == Errand::give) {
            if (kept_.data.empty()) kept_ = *in;
            out.send(kept_);
        } else if (*errand == Errand::reply) {
            Buffer<std::uint8_t> pixels = allocate<std::uint8_t>(in->data.size());
            std::ranges::fill(pixels, 1);
            Image blank = *in;
            blank.data = std::move(pixels);
            out.send(blank);
        }
    }

private:
    Image kept_;
};

}  // namespace

WRASSE_NODE(Crossing, "crossing.node");
