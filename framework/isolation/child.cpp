#include "isolation/child.hpp"

#include "host/builds.hpp"
#include "host/library.hpp"
#include "isolation/line.hpp"
#include "isolation/protocol.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <oneapi/tbb/global_control.h>
#include <sys/prctl.h>

#include <bit>
#include <csignal>
#include <fstream>
#include <thread>

namespace wrasse::isolation {
namespace {

/// The run, as seen through the line.
class DistantRun final : public hosting::Surroundings {
public:
    explicit DistantRun(Line& line) : line_{line} {}

    Time now() const override {
        const Board& board = line_.board();
        const Time origin = board.origin;
        return std::max(board.reading.load(), std::chrono::steady_clock::now().time_since_epoch() - origin);
    }
    bool stopping() const override {
        if (std::this_thread::get_id() == event_thread_) ++line_.board().pulse;
        return line_.board().stopping != 0;
    }
    std::string run_record() const override {
        line_.say({Word::run_record});
        return Unpacker{line_.tray().first(line_.hear().number)}.take_list<std::string>();
    }
    void expect_end(Time time) override { line_.say({Word::expect_end, std::bit_cast<std::uint64_t>(time.count())}); }
    void log(wrasse_log_level level, std::string_view text) override {
        line_.say({level == WRASSE_NOTE ? Word::note : Word::warning, 0, text});
    }
    void metric(std::string_view name, double value) override {
        line_.say({Word::metric, std::bit_cast<std::uint64_t>(value), name});
    }

private:
    Line& line_;
    std::thread::id event_thread_ = std::this_thread::get_id();
};

void settle_in(const std::string& path) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // Running a program that has capabilities clears it.
    prctl(PR_SET_NAME, ("wrasse:" + path.substr(path.rfind('/') + 1)).c_str());
    std::ofstream{"/proc/self/oom_score_adj"} << 1000;  // Short of memory, the kernel takes this before the host.

    // Else the heap, which is empty between events, is handed back each time, and each frame pays for new pages.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);

    // A service manager signals every process at once, and the host will stop the node in its turn. Unlike SIG_IGN, a
    // handler is not passed on to programs that the node runs.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) {});
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

/// Any other build might not match the declarations that the host works from.
std::unique_ptr<Library> load_hosts_build(const Commission& commission) {
    for (const std::filesystem::path& file :
         {std::filesystem::path{commission.plugin}, kept_build(commission.sha256)}) {
        if (sha256_of(file) != commission.sha256) continue;
        auto library = std::make_unique<Library>(file);
        library->detach();
        if (sha256_of(file) == commission.sha256) return library;
    }
    throw std::runtime_error{
        fmt::format("{} has changed since the run loaded it; swap the node to take the new build", commission.plugin)};
}

void answer(Line& line, const Outcome& outcome, std::span<const wrasse_output> outputs = {},
            std::span<const hosting::Packet> inputs = {}) {
    Packer parcel{line.tray()};
    pack(parcel, outcome, outputs, inputs);
    line.say({Word::parcel, parcel.size()});
}

void serve_events(Line& line, const wrasse_node_type& type, hosting::Instance& instance) {
    EventReceiver receiver{type};
    bool checked = false;
    for (Word word = line.hear(); word.kind == Word::parcel; word = line.hear()) {
        const wrasse_event& event = receiver.unpack(Unpacker{line.tray().first(word.number)});
        Outcome outcome{.status = instance.dispatch(event, receiver.packets())};
        checked = checked || (event.kind == WRASSE_CHECK && outcome.status != WRASSE_FAILED);
        if (checked) outcome.pace = instance.pace();
        outcome.effects = std::exchange(instance.effects(), {});
        instance.effects().idle_slices = outcome.effects.idle_slices;  // It alone lasts from event to event.
        answer(line, outcome, hosting::outputs(type), receiver.packets());
        receiver.release();
    }
}

}  // namespace

void serve_host() {
    Line line = Line::inherited();
    const Commission commission = unpack_commission(Unpacker{line.tray().first(line.hear().number)});
    settle_in(commission.placement.path);
    const tbb::global_control budget{tbb::global_control::max_allowed_parallelism,
                                     std::max(1U, commission.placement.threads)};
    DistantRun run{line};
    std::unique_ptr<Library> library;
    std::optional<hosting::Instance> instance;
    try {
        library = load_hosts_build(commission);
        const wrasse_node_type& type = library->describe(commission.type);
        instance.emplace(type, commission.placement, run);
        answer(line, {});
        serve_events(line, type, *instance);
    } catch (const std::exception& error) {
        line.say({Word::giving_up, 0, error.what()});
    }
}

}  // namespace wrasse::isolation
