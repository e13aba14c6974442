#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/node.hpp>

using namespace wrasse;

struct Cautious : Node {
    Input<Surprise> surprise{this, "surprise", "Normalised surprise of the newest frame"};
    Output<Speed> speed{this, "speed", "Forward speed, 0 to 1"};
    Param<double> top{this, "top", 0.8, between(0, 1), "Speed over familiar ground", adjustable};

    void process() override { speed.send({surprise->q >= 0 ? *top / (1 + surprise->q) : 0}); }
};
WRASSE_NODE(Cautious, "example.cautious", "Slows gently with surprise");
