#include "isolation/child_performer.hpp"

#include "host/builds.hpp"
#include "isolation/child.hpp"
#include "isolation/line.hpp"
#include "isolation/patience.hpp"
#include "isolation/protocol.hpp"

#include <fmt/core.h>
#include <wrasse/rest.hpp>

#include <bit>
#include <mutex>
#include <thread>

namespace wrasse::isolation {
namespace {

using namespace std::chrono_literals;

constexpr Time time_to_exit = 2s;

Time machine_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// Waking costs more than a small message does, so the watcher sleeps for as long as the child would need to reach its
/// limit.
Time watch_period(std::uint64_t headroom) {
    constexpr double bytes_a_second = 2e9;  // About as fast as one thread can touch new pages.
    return from_seconds(std::clamp(static_cast<double>(headroom) / bytes_a_second, 0.02, 0.1));
}

/// The child is gone, or must go, for a cause that is ready for the user.
struct Loss : std::runtime_error {
    using runtime_error::runtime_error;
};

class ChildPerformer final : public Performer {
public:
    ChildPerformer(const NodeType& type, hosting::Placement placement, hosting::Surroundings& surroundings,
                   const Confinement& confinement, std::pair<Descriptor, Descriptor> sockets)
        : type_{type},
          surroundings_{surroundings},
          confinement_{confinement},
          sender_{*type.declared},
          line_{std::move(sockets.first)},
          // Only the child may hold its socket, or its death would not close it.
          process_{confinement.program,
                   {"wrasse", std::string{child_command}, placement.path},
                   line_.legacy(Descriptor{std::move(sockets.second)})} {
        const Commission commission{type.library->file(), type.library->sha256(), type.name, std::move(placement)};
        const auto fill = [&](Packer& parcel) { pack(parcel, commission); };
        if (request(std::nullopt, fill, {}) == WRASSE_FAILED) throw std::runtime_error{effects_.failure};
        watcher_ = std::jthread{[this](const std::stop_token& stop) { watch(stop); }};
    }

    ~ChildPerformer() override {
        if (lost_) return;
        line_.hang_up();
        process_.wait(time_to_exit);
        const std::scoped_lock lock{line_mutex_};
        hear_between_events();
    }

    wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> packets) override {
        const auto fill = [&](Packer& parcel) { sender_.pack(parcel, event, packets); };
        return request(static_cast<wrasse_event_kind>(event.kind), fill, packets);
    }
    hosting::Effects& effects() override { return effects_; }
    wrasse_pace pace() override { return pace_; }
    bool is_lost() const override { return lost_; }

private:
    // ---- On the caller's thread

    template <class Fill>
    wrasse_status request(std::optional<wrasse_event_kind> event, const Fill& fill,
                          std::span<const hosting::Packet> packets) {
        const std::scoped_lock lock{line_mutex_};
        const auto converse = [&] {
            Packer parcel{line_.tray()};
            fill(parcel);
            post_notices();
            line_.say({Word::parcel, parcel.size()});
            const std::size_t size = await_answer({event, pace_, confinement_.deadline});
            return unpack_outcome(Unpacker{line_.tray().first(size)}, hosting::outputs(*type_.declared), packets);
        };
        try {
            if (!lost_) return take_over(converse(), event);
        } catch (const std::exception& error) {
            condemn(error);
        }
        lost_ = true;
        const std::scoped_lock cause_lock{cause_mutex_};
        effects_.failure = cause_;
        return WRASSE_FAILED;
    }

    /// Returns the size of the answer.
    std::size_t await_answer(Patience patience) {
        for (Time glanced = machine_time();;) {
            if (const std::optional<Word> word = line_.hear(patience.slice())) {
                if (word->kind == Word::parcel) return word->number;
                word->kind == Word::run_record ? send_run_record() : pass_on(*word);
            }
            const Time elapsed = machine_time() - glanced;
            if (elapsed < patience.slice()) continue;
            glanced += elapsed;
            post_notices();
            const auto cause =
                patience.runs_out({elapsed, surroundings_.stopping(), line_.board().pulse, process_.vitals()});
            if (cause) throw Loss{*cause};
        }
    }

    void send_run_record() {
        Packer parcel{line_.tray()};
        parcel.put_list(surroundings_.run_record());
        line_.say({Word::parcel, parcel.size()});
    }

    wrasse_status take_over(Outcome outcome, std::optional<wrasse_event_kind> event) {
        hosting::Effects& done = outcome.effects;
        std::ranges::move(done.sent, std::back_inserter(effects_.sent));
        if (done.timer) effects_.timer = done.timer;
        effects_.idle_slices = done.idle_slices;
        if (event == WRASSE_SAVE || !done.state.empty()) effects_.state = std::move(done.state);
        effects_.failure = std::move(done.failure);
        pace_ = outcome.pace;
        // A state may be far larger than any message, and would count against the child's memory for ever.
        if (event == WRASSE_SAVE || event == WRASSE_RESTORE) line_.tray().discard();
        return outcome.status;
    }

    // ---- On the watcher's thread

    void watch(const std::stop_token& stop) {
        do {
            if (const std::unique_lock lock{line_mutex_, std::try_to_lock}) hear_between_events();
        } while (rest(stop, watch_period(enforce_memory_limit())));
    }

    /// Returns how many more bytes the child may take.
    std::uint64_t enforce_memory_limit() {
        const std::uint64_t limit = confinement_.memory_bytes;
        if (limit == 0) return UINT64_MAX;
        const std::uint64_t resident = process_.vitals().resident_bytes;
        if (resident <= limit) return limit - resident;
        condemn(Loss{
            fmt::format("it took {} MB of memory, over its memory_mb of {}", ((resident - 1) >> 20) + 1, limit >> 20)});
        return 0;
    }

    // ---- On either, with the line

    void hear_between_events() {
        constexpr int most_at_once = 1000;  // More than the socket holds, yet a chatterer cannot keep the line.
        try {
            post_notices();
            for (int heard = 0; heard < most_at_once; ++heard) {
                const std::optional<Word> word = line_.hear(Time{});
                if (!word || word->kind == Word::hung_up) return;
                pass_on(*word);
            }
        } catch (const std::exception& error) {
            condemn(error);
        }
    }

    void pass_on(const Word& word) {
        switch (word.kind) {
            case Word::note:
                return surroundings_.log(WRASSE_NOTE, word.text);
            case Word::warning:
                return surroundings_.log(WRASSE_WARNING, word.text);
            case Word::metric:
                return surroundings_.metric(word.text, std::bit_cast<double>(word.number));
            case Word::expect_end:
                return surroundings_.expect_end(Time{std::bit_cast<std::int64_t>(word.number)});
            case Word::giving_up:
                throw Loss{std::string{word.text}};
            case Word::hung_up:
                throw Loss{"its process " + process_.wait(time_to_exit).value_or("closed its line to the run")};
            default:
                throw std::runtime_error{"it spoke out of turn"};
        }
    }

    /// The run's clock either stands still or keeps pace with the machine's, and two readings tell which.
    void post_notices() {
        const Time before = machine_time();
        const Time first = surroundings_.now();
        for (const Time tick = machine_time(); machine_time() == tick;) continue;
        const Time reading = surroundings_.now();
        const Time after = machine_time();
        const bool runs = reading > first && reading - first <= after - before;
        // Each estimate is a little late, so the earliest is the best, and the child's clock never goes back.
        origin_ = runs ? std::min(origin_, after - reading) : Time::max();

        Board& board = line_.board();
        board.reading = reading;
        board.origin = origin_;
        board.stopping = surroundings_.stopping() ? 1 : 0;
    }

    /// Kills the child. The first cause stands, since its death brings on others. Needs no line.
    void condemn(const std::exception& error) {
        const std::scoped_lock lock{cause_mutex_};
        if (cause_.empty()) {
            const bool explained = dynamic_cast<const Loss*>(&error) != nullptr;
            cause_ = fmt::format("{}{}", explained ? "" : "the line to its process broke: ", error.what());
        }
        process_.kill();
    }

    const NodeType type_;
    hosting::Surroundings& surroundings_;
    const Confinement confinement_;
    hosting::Effects effects_;
    wrasse_pace pace_ = WRASSE_COMPUTED;
    bool lost_ = false;
    EventSender sender_;

    std::mutex line_mutex_;
    Line line_;
    Time origin_ = Time::max();

    std::mutex cause_mutex_;
    std::string cause_;
    Process process_;
    std::jthread watcher_;
};

}  // namespace
}  // namespace wrasse::isolation

std::unique_ptr<wrasse::Performer> wrasse::perform_in_child(const NodeType& type, hosting::Placement placement,
                                                            hosting::Surroundings& surroundings,
                                                            const Confinement& confinement) {
    try {
        keep_build(type.library->file(), type.library->sha256());  // For a restart after the plugin has been rebuilt.
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the child says so, if it needs the copy
    }
    return std::make_unique<isolation::ChildPerformer>(type, std::move(placement), surroundings, confinement,
                                                       isolation::Line::sockets());
}
