#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace wrasse {

/// The oneTBB flow graph under a run: a function_node for each node, in an arena of the run's thread budget.
///
/// What it carries is wake-ups. The messages wait in each node's Inbox, since TBB's own buffers can neither drop their
/// oldest item, nor merge inputs in order of time, nor forget a message that finds no partner.
class Workers {
public:
    /// `body(index)` takes turns for a woken node. It must not throw.
    Workers(unsigned threads, std::size_t nodes, std::function<void(std::size_t)> body);
    /// Waits for every body.
    ~Workers();

    /// Never blocks, and never runs the body on this thread. Nodes are served in about the order of their waking.
    void wake(std::size_t node);

    /// Those that this process may use.
    static unsigned cores();

private:
    struct Flow;
    std::unique_ptr<Flow> flow_;
};

}  // namespace wrasse
