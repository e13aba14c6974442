#include "run_sections.hpp"
#include "sections.hpp"

#include <wrasse/node.hpp>

namespace wrasse::report {

struct SteeringReport : Node {
    static constexpr Role role = Role::observer;

    Matched<Image> image{this, "image", "Each frame of the steering camera"};
    Matched<Steering> steering{this, "steering", "The prediction for it"};
    Input<Score> score{this, "score", "The simulator's judgement, for coral cover and obstacles", optional};
    Param<std::string> title{this, "title", "", "The page's heading, if no other report gives one"};

    PredictionLog log;
    Score judgement;

    void process() override {
        if (score) judgement = *score;
        if (steering) log.add(observed().count(), *image, *steering);
    }

    void stop() override {
        publish(run_folder(), node_path(), {*title, ""},
                with_run_sections(steering_sections(log, judgement), run_record()));
    }
};
WRASSE_NODE(SteeringReport, "report.steering", "Adds the survey's figures and frames with predictions to report.html");

}  // namespace wrasse::report
