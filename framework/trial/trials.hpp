/// The trials of one node type. Each runs in a child process, and may throw Refusal or Breach.
#pragma once

#include "trial/session.hpp"

namespace wrasse::trial {

/// Enough rounds for a node to fill its windows and settle.
inline constexpr int long_run = 16;

/// Needs no parameters.
void review_declarations(const Candidate& candidate);
/// Makes and checks a node as `wrasse check` does, and so is safe for an actuator.
void try_checking(const Candidate& candidate);
void try_restarting(const Candidate& candidate);
/// Leaves out the first `done` cases, which an earlier process has tried.
void try_extreme_input(const Candidate& candidate, std::size_t done);
/// Its results describe what the node sent, to be compared with another process's. `edition` varies all that should not
/// matter.
void try_repeating(Candidate candidate, int edition);
void try_saving(const Candidate& candidate);
/// The candidate must be the library's last holder. The node is run first only if `runs`.
void try_unloading(Candidate candidate, bool runs);

}  // namespace wrasse::trial
