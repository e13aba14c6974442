#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

namespace {

using namespace wrasse;

struct Crossing : Node {
    enum class Errand { take, give, echo };

    Input<Image> in{this, "in", "An image"};
    Output<Image> out{this, "out", "An image"};
    Param<Errand> errand{this, "errand", Errand::take, one_of({"take", "give", "echo"}),
                         "Send nothing, the first image again, or a copy of each"};

    void process() override {
        if (*errand == Errand::take) return;
        if (*errand == Errand::echo || kept_.data.empty()) kept_ = *in;
        out.send(kept_);  // Sending the input itself would not cross back.
    }

private:
    Image kept_;
};

}  // namespace

WRASSE_NODE(Crossing, "crossing.node");
