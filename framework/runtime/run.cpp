#include "runtime/run.hpp"

#include "record/recorder.hpp"
#include "record/tracer.hpp"
#include "runtime/run_json.hpp"
#include "runtime/scheduler.hpp"

#include <fmt/core.h>

#include <set>

namespace wrasse {
namespace {

/// How long a change waits for the node's present event to end.
constexpr std::chrono::seconds change_patience{30};

RunOptions with_absolute_folder(RunOptions options) {
    options.folder = std::filesystem::absolute(options.folder);
    return options;
}

Graph fitted_to_clock(Graph graph, const RunOptions& options) {
    const bool is_live = choose_clock(graph, options) == Clock::live;
    std::set<const Library*> detached;
    for (const GraphNode& node : graph.nodes) {
        if (is_live && detached.insert(node.type.library.get()).second) node.type.library->detach();
        if (!is_live && node.declared().role == WRASSE_ACTUATOR && node.pace == WRASSE_LIVE) {
            throw WrongCall{
                fmt::format("'{}' drives a vehicle in real time, so it cannot run on the stepped clock", node.name)};
        }
    }
    return graph;
}

}  // namespace

Run::Run(Graph graph, const RunOptions& options)
    : scheduler_{std::make_shared<Scheduler>(fitted_to_clock(std::move(graph), options),
                                             with_absolute_folder(options))},
      folder_{options.folder} {
    Commons& commons = scheduler_->commons();
    commons.record = [this] { return to_text(run_json(this->graph(), this->options(), snapshot())); };
    if (options.records) admit(*(recorder_ = std::make_unique<Recorder>(commons)));
    if (options.traces) admit(*(tracer_ = std::make_unique<Tracer>(commons)));
}

Run::~Run() {
    scheduler_->commons().journal.close();
    if (has_run_) return;
    recorder_.reset();
    tracer_.reset();
    folder_.remove_if_untouched();
}

Snapshot Run::execute() {
    has_run_ = true;
    Journal& journal = scheduler_->commons().journal;
    for (const std::string& note : graph().notes) journal.add({Notice::Level::note, "", {}, note});
    try {
        folder_.write(graph(), options(), snapshot());  // So that a run which is killed still says what it was.
    } catch (const std::runtime_error& error) {
        journal.add({Notice::Level::warning, "", {}, error.what()});  // A full disk must not keep a vehicle down.
    }

    scheduler_->run();

    if (recorder_) recorder_->close();
    if (tracer_) tracer_->close();
    Snapshot last = snapshot();
    folder_.write(graph(), options(), last);
    return last;
}

void Run::interrupt() { scheduler_->interrupt(); }

std::shared_ptr<Change> Run::setting(std::size_t seat, const std::string& param, const hosting::Setting& value) const {
    const std::shared_ptr<const GraphNode> node = occupant(seat);
    const auto index = hosting::index_of(hosting::params(node->declared()), param);
    if (!index) throw WrongCall{fmt::format("'{}' has no parameter '{}'", node->name, param)};
    const wrasse_param& declared = node->declared().params[*index];
    if ((declared.flags & WRASSE_ADJUSTABLE) == 0) {
        throw WrongCall{
            fmt::format("{0}.{1} cannot change while the node runs; a new node can take over with it: "
                        "wrasse ctl swap {0} --set {1}=VALUE",
                        node->name, param)};
    }
    const std::optional<hosting::Setting> accepted = hosting::accept(declared, value);
    if (!accepted) throw WrongCall{fmt::format("{}.{} must be {}", node->name, param, hosting::requirement(declared))};
    return std::make_shared<Change>(Change{.param = *index, .value = *accepted});
}

std::string Run::carry_out(std::size_t seat, const std::shared_ptr<Change>& change) {
    std::future<std::string> refusal = change->refusal.get_future();
    scheduler_->request(seat, change);
    if (refusal.wait_for(change_patience) == std::future_status::timeout) {
        scheduler_->withdraw(seat, *change, "it is stuck in an event");
    }
    return refusal.get();
}

void Run::adjust(std::size_t seat, const std::string& param, const hosting::Setting& value) {
    const std::string refusal = carry_out(seat, setting(seat, param, value));
    if (!refusal.empty())
        throw WrongCall{fmt::format("{}.{} is not changed: {}", graph().nodes[seat].name, param, refusal)};
}

void Run::schedule(std::size_t seat, const std::string& param, const hosting::Setting& value, Time at) {
    const std::shared_ptr<Change> change = setting(seat, param, value);
    change->at = at;
    scheduler_->request(seat, change);
}

void Run::replace(std::size_t seat, GraphNode node, Succession succession) {
    const auto change = std::make_shared<Change>(Change{.succession = succession});
    std::string refusal;
    try {
        if (scheduler_->commons().clock == Clock::live) node.type.library->detach();
        if (recorder_) recorder_->prepare_for(node);
        change->successor =
            std::make_unique<Tenure>(scheduler_->seat(seat), std::make_shared<GraphNode>(std::move(node)));
        change->successor->start(scheduler_->now(seat));
    } catch (const std::runtime_error& error) {
        refusal = fmt::format("the new node failed to start: {}", error.what());
    }
    if (refusal.empty()) refusal = carry_out(seat, change);
    change->successor.reset();
    if (refusal.empty()) return;
    const GraphNode& stays = graph().nodes[seat];
    scheduler_->commons().journal.add(
        {Notice::Level::event, stays.path, scheduler_->now(seat), "not swapped: " + refusal});
    throw WrongCall{fmt::format("'{}' is not swapped: {}", stays.name, refusal)};
}

void Run::nudge(std::size_t seat) { scheduler_->nudge(seat); }

void Run::notify(Notice notice) { scheduler_->commons().journal.add(std::move(notice)); }

Time Run::wall() const { return scheduler_->commons().wall(); }

void Run::admit(Audience& audience) { scheduler_->admit(audience); }

void Run::dismiss(Audience& audience) { scheduler_->dismiss(audience); }

std::shared_ptr<const GraphNode> Run::occupant(std::size_t seat) const { return scheduler_->occupant(seat); }

Progress Run::progress() const { return scheduler_->progress(); }

Snapshot Run::snapshot() const {
    Snapshot snapshot = scheduler_->snapshot();
    if (!recorder_) return snapshot;
    snapshot.recording = recorder_->state();
    const bool has_ended = snapshot.status != Snapshot::Status::running;
    if (has_ended && !snapshot.recording->failure.empty()) snapshot.status = Snapshot::Status::failed;
    return snapshot;
}

const Graph& Run::graph() const { return scheduler_->commons().graph; }

const RunOptions& Run::options() const { return scheduler_->commons().options; }

}  // namespace wrasse
