/// Nodes with one fault each, for `wrasse check-plugin` to find.
#include <wrasse/cdr.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/node.hpp>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <fstream>
#include <thread>

namespace wrasse::faulty {

struct Relay : Node {
    Input<Speed> in{this, "in", "Speeds"};
    Output<Speed> out{this, "out", "Speeds"};

    void process() override { out.send(*in); }
};
WRASSE_NODE(Relay, "faulty.none", "Has no fault");

struct EitherOr : Relay {
    Input<Speed> left{this, "left", "Not with right", optional};
    Input<Speed> right{this, "right", "Not with left", optional};

    void check() const override {
        if (left.connected() == right.connected()) throw std::runtime_error{"connect one side"};
    }
    void process() override {}
};
WRASSE_NODE(EitherOr, "faulty.either_or", "Has no fault");

struct Viewer : Node {
    Input<Image> image{this, "image", "Images"};
    Output<Speed> out{this, "out", "A pixel"};
};

struct Sloppy {
    double value = 0;
};
WRASSE_MESSAGE(Sloppy, "my message", "", value);
struct Undescribed : Relay {
    Output<Sloppy> sloppy{this, "sloppy", ""};
};
WRASSE_NODE(Undescribed, "undescribed");

struct BadDefault : Relay {
    Param<double> gain{this, "gain", 0.0, above(0), "Is out of its own limits"};
};
WRASSE_NODE(BadDefault, "faulty.bad_default", "-");

struct OpensEarly : Relay {
    std::ifstream device{"/dev/null"};
};
WRASSE_NODE(OpensEarly, "faulty.opens_early", "-");

struct StartsOnce : Relay {
    void start() override {
        static bool is_taken = false;
        if (std::exchange(is_taken, true)) throw std::runtime_error{"the device is busy"};
    }
};
WRASSE_NODE(StartsOnce, "faulty.starts_once", "-");

struct LeaksFile : Relay {
    void start() override { open("/dev/null", O_RDONLY); }
};
WRASSE_NODE(LeaksFile, "faulty.leaks_file", "-");

struct LeaksThread : Relay {
    void start() override { std::thread{pause}.detach(); }
};
WRASSE_NODE(LeaksThread, "faulty.leaks_thread", "-");

struct LeaksMemory : Relay {
    char* volatile block = nullptr;
    void start() override { block = new char[1 << 20]; }
};
WRASSE_NODE(LeaksMemory, "faulty.leaks_memory", "-");

struct Exits : Relay {
    void stop() override { std::exit(0); }
};
WRASSE_NODE(Exits, "faulty.exits", "-");

struct AbortsOnNan : Relay {
    void process() override {
        if (!std::isnan(in->v)) return;
        std::fputs("the speed is no number\n", stderr);
        std::abort();
    }
};
WRASSE_NODE(AbortsOnNan, "faulty.aborts_on_nan", "-");

struct AllowsZero : Relay {
    Param<std::size_t> window{this, "window", 3, "Should be at least 1"};
    void process() override { out.send({std::vector<double>(*window).front()}); }
};
WRASSE_NODE(AllowsZero, "faulty.allows_zero", "-");

struct WrapsAngle : Relay {
    void process() override {
        volatile double angle = in->v;
        while (angle > 3.14) angle = angle - 6.28;
    }
};
WRASSE_NODE(WrapsAngle, "faulty.wraps_angle", "-");

struct Averages : Relay {
    double average = 0;
    void process() override { out.send({average = 0.9 * average + 0.1 * in->v}); }
};
WRASSE_NODE(Averages, "faulty.averages", "-");

struct TrustsLatest : Relay {
    Latest<Speed> limit{this, "limit", 1s, "May be stale"};
    void process() override { out.send(*limit); }
};
WRASSE_NODE(TrustsLatest, "faulty.trusts_latest", "-");

struct TrustsSize : Viewer {
    void process() override { out.send({1.0 * image->data[0]}); }
};
WRASSE_NODE(TrustsSize, "faulty.trusts_size", "-");

struct ReadsPastEnd : Viewer {
    void process() override { out.send({1.0 * *image->data.end()}); }
};
WRASSE_NODE(ReadsPastEnd, "faulty.reads_past_end", "-");

struct WritesToInput : Viewer {
    void process() override { const_cast<std::uint8_t&>(image->row(0)[0]) = 0; }
};
WRASSE_NODE(WritesToInput, "faulty.writes_to_input", "-");

struct ForgetsStep : Relay {
    Output<Image> image{this, "image", "Has no step"};
    void process() override { image.send({.height = 1, .width = 1, .encoding = "mono8", .data = {0}}); }
};
WRASSE_NODE(ForgetsStep, "faulty.forgets_step", "-");

struct StampsWithDate : Relay {
    void process() override { out.send(*in, std::chrono::system_clock::now().time_since_epoch()); }
};
WRASSE_NODE(StampsWithDate, "faulty.stamps_with_date", "-");

struct CountsInStatic : Relay {
    void process() override {
        static double count = 0;
        out.send({++count});
    }
};
WRASSE_NODE(CountsInStatic, "faulty.counts_in_static", "-");

struct SeedsFromDate : Relay {
    void process() override {
        static const double seed = std::time(nullptr);
        out.send({seed});
    }
};
WRASSE_NODE(SeedsFromDate, "faulty.seeds_from_date", "-");

struct LeavesUnwritten : Relay {
    void process() override { out.send({1.0 * allocate<std::uint8_t>(4096)[2048]}); }
};
WRASSE_NODE(LeavesUnwritten, "faulty.leaves_unwritten", "-");

struct SavesHalf : Relay {
    Speed saved, forgotten;
    void process() override { out.send({++saved.v + ++forgotten.v}); }
    Bytes save() const override { return cdr::encode(saved); }
    void restore(std::span<const std::byte> state) override { saved = cdr::decode<Speed>(state); }
};
WRASSE_NODE(SavesHalf, "faulty.saves_half", "-");

struct TrustsState : Relay {
    Bytes save() const override { return Bytes(8); }
    void restore(std::span<const std::byte> state) override {
        if (state.size() != 8) std::abort();
    }
};
WRASSE_NODE(TrustsState, "faulty.trusts_state", "-");

struct StaysLoaded : Relay {
    void process() override {
        thread_local std::string scratch;
        scratch = node_path();
    }
};
WRASSE_NODE(StaysLoaded, "faulty.stays_loaded", "-");

struct Waits : Source {
    Output<Speed> out{this, "out", "Never sends"};
    Param<bool> listens{this, "listens", true, "Whether it asks stopping()"};
    void produce() override {
        while (!*listens || !stopping()) std::this_thread::sleep_for(10ms);
    }
};
WRASSE_NODE(Waits, "faulty.waits", "-");

/// Leaves a file where a driver would move the vehicle.
struct Mover : Relay {
    Param<Path> trace{this, "trace", required, "The file to leave"};
    void start() override { std::ofstream{*trace} << "moved"; }
};
WRASSE_NODE(Mover, "faulty.needs_file", "-");

struct Thruster : Mover {
    static constexpr Role role = Role::actuator;
};
WRASSE_NODE(Thruster, "faulty.thruster", "-");

struct Publisher : Mover {
    void start() override {
        close(socket(AF_INET, SOCK_DGRAM, 0));
        Mover::start();
    }
};
WRASSE_NODE(Publisher, "faulty.publisher", "-");

}  // namespace wrasse::faulty
