/// The counterparts of GStreamer's fakesrc and identity.
#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

using namespace wrasse;

struct Repeat : Source {
    Output<Image> out{this, "out", "One 640x480 image, again and again"};
    Param<std::int64_t> count{this, "count", required, "How many times"};
    Param<double> period{this, "period", 1e-9, "Seconds between them"};

    Image image{.height = 480, .width = 640, .encoding = "bgr8", .step = 640 * 3};
    std::int64_t sent = 0;

    Pace pace() const override { return Pace::computed; }
    void start() override { image.data = allocate<std::uint8_t>(image.step * image.height); }
    void produce() override {
        out.send(image, sent * from_seconds(*period));
        if (++sent == *count) finish();
    }
};
WRASSE_NODE(Repeat, "hop.repeat");

struct Identity : Node {
    Input<Image> in{this, "in", "Images"};
    Output<Image> out{this, "out", "The same images"};

    void process() override { out.send(*in); }
};
WRASSE_NODE(Identity, "hop.identity");
