/// Puts a C++ node behind the C interface. Included by node.hpp.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/node.hpp>

#include <exception>
#include <memory>
#include <string_view>

#ifndef WRASSE_PLUGIN_VERSION
#define WRASSE_PLUGIN_VERSION "unknown"
#endif

namespace wrasse::detail {

/// Runs `action`, and tells the host of anything that it throws.
template <class Action>
bool succeeds(const wrasse_host& host, const Action& action) noexcept {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        host.fail(&host, error.what());
    } catch (...) {
        host.fail(&host, "it threw something that is not a std::exception");
    }
    return false;
}

template <class N>
struct Adapter {
    static constexpr bool is_source = std::is_base_of_v<Source, N>;

    static const wrasse_node_type* describe(const char* doc) noexcept try {
        static const N prototype;
        const Node& node = prototype;
        static const wrasse_node_type type{doc,
                                           WRASSE_PLUGIN_VERSION,
                                           static_cast<std::uint32_t>(N::role),
                                           (is_source ? WRASSE_SOURCE : 0) | (N::control ? WRASSE_CONTROL : 0),
                                           static_cast<std::uint32_t>(node.inputs_.size()),
                                           static_cast<std::uint32_t>(node.outputs_.size()),
                                           static_cast<std::uint32_t>(node.params_.size()),
                                           node.inputs_.data(),
                                           node.outputs_.data(),
                                           node.params_.data(),
                                           create,
                                           destroy,
                                           handle,
                                           pace};
        return &type;
    } catch (...) {
        return nullptr;
    }

private:
    struct Running {
        N node;
        bool started = false;
    };

    static void* create(const wrasse_host* host) noexcept {
        std::unique_ptr<Running> running;
        if (succeeds(*host, [&] { running = std::make_unique<Running>(); })) {
            static_cast<Node&>(running->node).host_ = host;
        }
        return running.release();
    }

    static void destroy(void* running) noexcept { delete static_cast<Running*>(running); }

    static std::uint32_t pace(void* running) noexcept {
        const Node& node = static_cast<Running*>(running)->node;
        Pace answer = Pace::blocking;
        succeeds(*node.host_, [&] { answer = node.pace(); });
        return static_cast<std::uint32_t>(answer);
    }

    static std::uint32_t handle(void* self, const wrasse_event* event) noexcept {
        auto& running = *static_cast<Running*>(self);
        Node& node = running.node;
        node.event_ = event;
        bool resting = false;
        if (!succeeds(*node.host_, [&] { resting = deliver(running, *event); })) return WRASSE_FAILED;
        if (node.finished_) return WRASSE_FINISHED;
        return resting ? WRASSE_RESTING : WRASSE_OK;
    }

    /// Returns whether idle work has run out.
    static bool deliver(Running& running, const wrasse_event& event) {
        Node& node = running.node;
        switch (event.kind) {
            case WRASSE_MESSAGE:
                node.process();
                break;
            case WRASSE_PRODUCE:
                if constexpr (is_source) static_cast<Source&>(running.node).produce();
                break;
            case WRASSE_TIMER:
                node.tick();
                break;
            case WRASSE_IDLE:
                return !node.idle();
            case WRASSE_PARAM:
                node.param_values_[event.index]->assign(*event.value);
                if (running.started) node.adjusted();
                break;
            case WRASSE_CHECK:
                node.check();
                break;
            case WRASSE_START:
                node.start();
                running.started = true;
                break;
            case WRASSE_SAVE: {
                const Bytes state = node.save();
                node.host_->save(node.host_, state.data(), state.size());
                break;
            }
            case WRASSE_RESTORE:
                node.restore({static_cast<const std::byte*>(event.state), event.state_size});
                break;
            case WRASSE_STOP:
                node.stop();
                break;
            default:
                break;
        }
        return false;
    }
};

template <class N>
const wrasse_node_type* describe(const char* doc) {
    if constexpr (!std::is_convertible_v<N*, Node*>) {
        static_assert(well_formed<N>, "A node derives publicly from wrasse::Node or wrasse::Source");
    } else if constexpr (std::is_abstract_v<N>) {
        static_assert(well_formed<N>, "This node is abstract: a Source must override void produce()");
    } else if constexpr (!std::is_default_constructible_v<N>) {
        static_assert(well_formed<N>, "A node's constructor is public and takes no arguments; declare a Param instead");
    } else {
        return Adapter<N>::describe(doc);
    }
    return nullptr;
}

constexpr bool is_type_name(std::string_view name) {
    return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string_view::npos;
}

}  // namespace wrasse::detail

/// Exports `Class` as the node type `type`, with an optional line of description. C linkage carries the export out of
/// an unnamed namespace.
#define WRASSE_NODE(Class, type, ...)                                                     \
    extern "C" WRASSE_EXPORT_NODE(WRASSE_NUMBERED(wrasse_describe_, __COUNTER__), type) { \
        return ::wrasse::detail::describe<Class>("" __VA_ARGS__);                         \
    }                                                                                     \
    static_assert(::wrasse::detail::is_type_name(type), "A node type is spelled with a-z, 0-9, '_' and '.'")

#define WRASSE_NUMBERED(stem, number) WRASSE_JOINED(stem, number)
#define WRASSE_JOINED(stem, number) stem##number
