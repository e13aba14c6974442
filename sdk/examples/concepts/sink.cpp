/// A sink: it opens its file in start(), and reports a failure by throwing.
#include <wrasse/messages/sensors.hpp>
#include <wrasse/node.hpp>

#include <fstream>

using namespace wrasse;

struct DepthLog : Node {
    /// A full disk then stops this node, and not the dive.
    static constexpr Role role = Role::observer;

    Input<Depth> depth{this, "depth", "Each reading becomes a row"};
    Param<std::string> name{this, "file", "depth.csv", "In the run's folder"};

    std::ofstream file;

    void start() override {
        file.open(run_folder() / *name);
        file.precision(10);
        file << "time_s,depth_m\n";
        flush();
    }
    void process() override {
        file << to_seconds(observed()) << ',' << depth->depth << '\n';
        flush();
    }

    void flush() {
        if (!file.flush()) throw std::runtime_error{"cannot write " + (run_folder() / *name).string()};
    }
};
WRASSE_NODE(DepthLog, "example.depth_log", "Writes depth readings to a CSV file");
