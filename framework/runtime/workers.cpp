#include "runtime/workers.hpp"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <deque>
#include <optional>

namespace wrasse {
namespace {

/// ThreadSanitizer cannot see into Debian's TBB, so these repeat the two orderings that TBB gives: a task begins after
/// it is enqueued, and ends before the graph's wait does.
std::atomic<unsigned> tasks_enqueued;
std::atomic<unsigned> tasks_ended;

}  // namespace

using tbb::flow::continue_msg;

struct Workers::Flow {
    // The limit counts one thread of the application's, but ours keeps time and runs no node. It also binds other users
    // of TBB in the process, such as OpenCV.
    explicit Flow(unsigned threads)
        : budget{tbb::global_control::max_allowed_parallelism, threads + 1},
          arena{static_cast<int>(threads), /*reserved_for_masters=*/0} {}

    tbb::global_control budget;
    tbb::task_arena arena;
    std::function<void(std::size_t)> body;
    std::optional<tbb::flow::graph> graph;
    // Lightweight, so that a wake-up rouses one worker rather than two. TBB honours that only for a noexcept body.
    std::deque<tbb::flow::function_node<continue_msg, continue_msg, tbb::flow::lightweight>> nodes;
};

Workers::Workers(unsigned threads, std::size_t nodes, std::function<void(std::size_t)> body)
    : flow_{std::make_unique<Flow>(threads)} {
    Flow& flow = *flow_;
    flow.body = std::move(body);
    flow.arena.execute([&] { flow.graph.emplace(); });  // A graph belongs to the arena in which it is made.
    for (std::size_t index = 0; index < nodes; ++index) {
        // A body moves on to other nodes, so a serial one would hold up its own node's next wake-up meanwhile.
        flow.nodes.emplace_back(*flow.graph, tbb::flow::unlimited, [&flow, index](continue_msg wake) noexcept {
            // Otherwise a node that waits in a parallel loop of its own could be handed another node's endless turns.
            tbb::this_task_arena::isolate([&] { flow.body(index); });
            return wake;
        });
    }
}

Workers::~Workers() {
    flow_->graph->wait_for_all();
    tasks_ended.load(std::memory_order_acquire);
}

void Workers::wake(std::size_t node) {
    // A worker's own try_put() goes on top of its stack, where a busy node would bury the others for ever.
    flow_->graph->reserve_wait();
    tasks_enqueued.fetch_add(1, std::memory_order_release);
    flow_->arena.enqueue([&flow = *flow_, node] {
        tasks_enqueued.load(std::memory_order_acquire);
        flow.nodes[node].try_put({});
        tbb::flow::graph& graph = *flow.graph;
        tasks_ended.fetch_add(1, std::memory_order_release);
        graph.release_wait();
    });
}

unsigned Workers::cores() { return tbb::info::default_concurrency(); }

}  // namespace wrasse
