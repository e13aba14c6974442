#pragma once

#include "view.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/node.hpp>

#include <optional>

namespace wrasse::summary {

inline constexpr int largest_summary = 100;

struct SavedSummary {
    std::uint32_t version = 1;
    Text method{};
    Shape shape{};
    Array<std::uint8_t> state{};
};
WRASSE_MESSAGE(SavedSummary, "wrasse_summary/SavedSummary", "All of a summary node", version, method, shape, state);

/// The ports and events that every summary has, so that any can be swapped for another.
template <class Method, bool can_grow = false>
struct SummaryNode : Node {
    Input<Topics> topics{this, "topics", "Each frame as a mixture of topics"};
    Output<Surprise> surprise{this, "surprise", "How new each frame is"};
    Output<Summary> summary{this, "summary", "The summary after each frame"};

    Param<int> size{this, "size", 6, between(can_grow ? 0 : 1, largest_summary),
                    can_grow ? "Number of frames in the summary; 0 for as many as the dive calls for"
                             : "Number of frames in the summary"};

    std::optional<Method> method;
    Shape shape;

    void process() override {
        shape.match(*topics);
        const std::optional<View> view = view_of(*topics, observed());
        surprise.send(view ? method->observe(*view, model_of(*topics)) : Surprise{});

        std::vector<SummaryMember> members;
        for (const View& member : method->members()) members.push_back({member.time, topic_shares(member)});
        summary.send({members, method->candidates()});
    }

    Bytes save() const override {
        const Bytes state = cdr::encode(method->state());
        const std::span octets{reinterpret_cast<const std::uint8_t*>(state.data()), state.size()};
        return cdr::encode(SavedSummary{.method = method_name(), .shape = shape, .state = Array<std::uint8_t>{octets}});
    }

    void restore(std::span<const std::byte> bytes) override {
        const auto saved = cdr::decode<SavedSummary>(bytes);
        if (saved.version != SavedSummary{}.version || saved.method != method_name()) {
            throw std::runtime_error{"the state is from another kind of summary, or another version of the node"};
        }
        const auto state = cdr::decode<typename Method::State>(std::as_bytes(std::span{saved.state}));
        method->restore(state);
        shape = saved.shape;
    }

private:
    static std::string_view method_name() { return type_of<typename Method::State>().name; }
};

}  // namespace wrasse::summary
