/// Typed inputs and outputs, declared as members of a node.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/message.hpp>

#include <stdexcept>
#include <string>
#include <vector>

namespace wrasse {

template <class T>
class Output;
template <class T>
class Param;

namespace detail {

template <class T>
class Inlet;
template <class N>
struct Adapter;

/// Members register their own addresses with their node, so they stay where they were made.
struct Pinned {
    Pinned() = default;
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;
};

struct AnyParam : Pinned {
    virtual void assign(const wrasse_value& value) = 0;

protected:
    ~AnyParam() = default;
};

/// What a node's members declare, and their way to the host.
class Wiring : Pinned {
protected:
    const wrasse_host& host() const {
        if (host_ == nullptr) throw std::logic_error{"a node's constructor cannot use the host; do this in start()"};
        return *host_;
    }
    const wrasse_event& event() const {
        if (event_ == nullptr) throw std::logic_error{"a node's constructor cannot use its ports; do this in start()"};
        return *event_;
    }

private:
    template <class>
    friend class Inlet;
    template <class>
    friend class wrasse::Output;
    template <class>
    friend class wrasse::Param;
    template <class>
    friend struct Adapter;

    std::vector<wrasse_input> inputs_;
    std::vector<wrasse_output> outputs_;
    std::vector<wrasse_param> params_;
    std::vector<AnyParam*> param_values_;
    const wrasse_host* host_ = nullptr;
    const wrasse_event* event_ = nullptr;
};

template <class T>
class Inlet : Pinned {
public:
    /// Whether this event brings a message here.
    explicit operator bool() const { return message().data != nullptr; }
    /// Valid until the event ends. A copy shares the message's arrays, and may be kept.
    const T& operator*() const {
        if (!*this) throw std::logic_error{std::string{"read input '"} + name() + "' when it had no message"};
        return *static_cast<const T*>(message().data);
    }
    const T* operator->() const { return &**this; }
    /// Of the observation that the message came from.
    Time time() const { return Time{message().time}; }
    bool connected() const { return node_->host().input_connected[index_] != 0; }

protected:
    Inlet(Wiring* node, const wrasse_input& declared) : node_{node}, index_{node->inputs_.size()} {
        node->inputs_.push_back(declared);
    }

private:
    const wrasse_message& message() const { return node_->event().inputs[index_]; }
    const char* name() const { return node_->inputs_[index_].name; }

    Wiring* node_;
    std::size_t index_;
};

}  // namespace detail

enum class Need { required, optional };
/// After the description: a graph may leave this input unconnected.
inline constexpr Need optional = Need::optional;

/// Each message calls process(). A node with several of these tests which one has the message.
template <class T>
struct Input : detail::Inlet<T> {
    Input(detail::Wiring* node, const char* name, const char* doc, Need need = {})
        : detail::Inlet<T>{node, {name, doc, &type_of<T>(), WRASSE_TRIGGER, need == optional, 0}} {}
    explicit Input(...) : Input{nullptr, "", ""} {
        static_assert(detail::well_formed<T>, "In a wrasse::Node, write Input<T> member{this, name, description}");
    }
};

/// process() is called when all the node's connected Matched inputs have a message of the same time.
template <class T>
struct Matched : detail::Inlet<T> {
    Matched(detail::Wiring* node, const char* name, const char* doc, Need need = {})
        : detail::Inlet<T>{node, {name, doc, &type_of<T>(), WRASSE_MATCHED, need == optional, 0}} {}
    explicit Matched(...) : Matched{nullptr, "", ""} {
        static_assert(detail::well_formed<T>, "In a wrasse::Node, write Matched<T> member{this, name, description}");
    }
};

/// Calls nothing. Offers its newest message to process() and tick(), unless that is older than `max_age`.
template <class T>
struct Latest : detail::Inlet<T> {
    Latest(detail::Wiring* node, const char* name, Time max_age, const char* doc, Need need = {})
        : detail::Inlet<T>{node, {name, doc, &type_of<T>(), WRASSE_LATEST, need == optional, max_age.count()}} {}
    explicit Latest(...) : Latest{nullptr, "", forever, ""} {
        static_assert(detail::well_formed<T>,
                      "In a wrasse::Node, write Latest<T> member{this, name, greatest age such as 200ms, description}");
    }
};

template <class T>
class Output : detail::Pinned {
public:
    Output(detail::Wiring* node, const char* name, const char* doc)
        : node_{node}, index_{static_cast<std::uint32_t>(node->outputs_.size())} {
        node->outputs_.push_back({name, doc, &type_of<T>()});
    }
    explicit Output(...) : Output{nullptr, "", ""} {
        static_assert(detail::well_formed<T>, "In a wrasse::Node, write Output<T> member{this, name, description}");
    }

    /// With the time of the observation being handled.
    void send(const T& message) const { send(message, Time{node_->event().time}); }
    void send(const T& message, Time time) const {
        const wrasse_host& host = node_->host();
        host.send(&host, index_, &message, time.count());
    }
    template <class Other>
        requires(!std::is_convertible_v<Other, T>)
    void send(Other&&, Time = {}) const {
        static_assert(detail::well_formed<Other>,
                      "An Output<T> sends a T: send(T{...}), or send(*input) to pass one on");
    }
    /// Whether anything reads it; if not, the node may skip the work.
    bool connected() const { return node_->host().output_connected[index_] != 0; }

private:
    detail::Wiring* node_;
    std::uint32_t index_;
};

}  // namespace wrasse
