#pragma once

#include <wrasse/message.hpp>

namespace wrasse {

struct Surprise {
    double surprise = 0;  ///< In the measure's own units
    double q = 0;         ///< Normalised: 0 is familiar, and 1 is new enough to join the summary
};
WRASSE_MESSAGE(Surprise, "wrasse_msgs/Surprise", "How unlike everything before it an observation is", surprise, q);

struct SummaryMember {
    std::int64_t time = 0;  ///< Of its observation, in nanoseconds
    Array<float> topics{};
};
WRASSE_MESSAGE(SummaryMember, "wrasse_msgs/SummaryMember", "One observation in a summary", time, topics);

struct Summary {
    Array<SummaryMember> members{};
    Array<std::int64_t> candidates{};  ///< The times of other observations that may yet become members
};
WRASSE_MESSAGE(Summary, "wrasse_msgs/Summary", "The few observations that stand for all so far", members, candidates);

}  // namespace wrasse
