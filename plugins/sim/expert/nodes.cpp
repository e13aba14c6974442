#include "camera/cadence.hpp"
#include "collector.hpp"
#include "expert.hpp"
#include "scatter.hpp"
#include "score/contact.hpp"
#include "teacher.hpp"

#include <wrasse/node.hpp>

#include <optional>

namespace wrasse::sim {

struct ExpertNode : Node {
    Input<Odometry> truth{this, "truth", "The vehicle's true pose"};
    Output<Steering> steering{this, "steering", "Class probabilities, as a network gives them"};
    Param<double> rate{this, "rate_hz", 5.0, between(0.001, 50), "Choices a second"};

    std::shared_ptr<Reef> reef;
    Cadence cadence;

    void start() override { reef = Reef::shared(run_seed()); }

    void process() override {
        if (!cadence.due(observed(), *rate)) return;
        steering.send(expert_steering(prospect_from(*reef, Placing::of(truth->pose.pose))));
    }
};
WRASSE_NODE(ExpertNode, "sim.expert", "Steers close over coral from ground truth, for a network to imitate");

struct TeacherNode : Node {
    static constexpr Teacher::Settings usual{};

    Matched<Steering> expert{this, "expert", "What the expert would do"};
    Matched<Steering> learner{this, "learner", "What the network would do", optional};
    Output<Steering> steering{this, "steering", "What to do"};
    Param<double> learner_share{this, "learner_share", usual.learner_share, between(0, 1),
                                "How much the learner steers, blunders aside"};
    Param<double> blunder_share{this, "blunder_share", usual.blunder_share, between(0, 1),
                                "How often to steer wrongly on purpose"};

    std::optional<Teacher> teacher;

    void start() override { teacher.emplace(seed(), Teacher::Settings{*learner_share, *blunder_share}); }
    void process() override {
        steering.send(teacher->steer(to_seconds(observed()), *expert, learner ? &*learner : nullptr));
    }
};
WRASSE_NODE(TeacherNode, "sim.teacher", "Shares the steering among the expert, a learner and deliberate blunders");

struct ScatterNode : Node {
    Input<Odometry> truth{this, "truth", "The vehicle's true pose"};
    Output<Odometry> nearby{this, "nearby", "A pose near it that is clear of the reef, with no velocity"};
    Param<double> rate{this, "rate_hz", 15.0, between(0.001, 50), "Poses a second"};

    std::shared_ptr<Reef> reef;
    Cadence cadence;

    void start() override { reef = Reef::shared(run_seed()); }

    void process() override {
        if (!cadence.due(observed(), *rate)) return;
        const Dice dice{seed() + observed().count()};
        nearby.send({.pose = {.pose = scattered(*reef, Placing::of(truth->pose.pose), dice).pose()}});
    }
};
WRASSE_NODE(ScatterNode, "sim.scatter", "Poses round the vehicle's track, from which to take varied training frames");

struct CollectorNode : Node {
    Matched<Image> image{this, "image", "The forward camera's images"};
    Matched<Steering> label{this, "label", "The expert's choice for each"};
    Latest<Odometry> truth{this, "truth", 100ms, "The true pose, to leave out frames from inside the reef"};

    std::shared_ptr<Reef> reef;
    std::optional<Collector> collector;

    void start() override {
        reef = Reef::shared(run_seed());
        collector.emplace(run_folder());
    }

    void process() override {
        if (truth && !touches(*reef, Placing::of(truth->pose.pose))) collector->add(*image, *label);
    }

    void stop() override { metric("frames", static_cast<double>(collector->count())); }
};
WRASSE_NODE(CollectorNode, "sim.collector", "Saves frames with simulator-made labels, for wrasse train");

}  // namespace wrasse::sim
