/// When a child that has not answered counts as hung.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/launch/process.hpp>
#include <wrasse/message.hpp>

#include <optional>
#include <string>

namespace wrasse::isolation {

using launch::Process;

/// Follows one request from the host. It reads no clock, and is told what happens.
class Patience {
public:
    /// What the host saw, after waiting for a slice or less.
    struct Glance {
        Time elapsed{};
        bool halting = false;
        std::uint32_t pulse = 0;  ///< See Board
        Process::Vitals vitals{};
    };

    /// With no event, the child is loading its plugin.
    Patience(std::optional<wrasse_event_kind> event, wrasse_pace pace, Time deadline);

    /// How long to wait between glances. No more than twice this counts for one, since the host itself may have been
    /// suspended, or starved as the child was.
    Time slice() const { return slice_; }
    /// The cause, once the child counts as hung.
    std::optional<std::string> runs_out(const Glance& glance);

private:
    std::optional<wrasse_event_kind> event_;
    bool waits_for_world_;
    Time deadline_;
    Time limit_;
    Time slice_;

    Glance last_;
    Time waited_{};
    Time frozen_{};
    Time waited_in_halt_{};
};

}  // namespace wrasse::isolation
