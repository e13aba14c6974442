#include <wrasse/hosting/instance.hpp>

#include <cstdlib>
#include <stdexcept>

namespace wrasse::hosting {

/// No exception may cross into the plugin, so one from the host fails the event instead.
struct Instance::Callbacks {
    static Instance& of(const wrasse_host* host) { return *static_cast<const Table*>(host)->instance; }

    template <class Action>
    static void guarded(const wrasse_host* host, const Action& action) noexcept {
        try {
            action(of(host));
        } catch (const std::exception& error) {
            fail(host, error.what());
        }
    }

    static void send(const wrasse_host* host, std::uint32_t output, const void* data, std::int64_t time) noexcept {
        guarded(host, [&](Instance& self) {
            if (output >= self.layouts_.size()) throw std::runtime_error{"it sent on an output that it does not have"};
            self.effects_.sent.emplace_back(output, pack(self, *self.layouts_[output], data, Time{time}));
        });
    }
    static Packet pack(const Instance& self, const Layout& layout, const void* data, Time time) {
        for (const Packet& input : self.packets_) {
            if (input && input.data() == data && input.time() == time && &input.layout() == &layout) return input;
        }
        return {layout, data, time};
    }
    static void set_timer(const wrasse_host* host, std::int64_t period) noexcept {
        if (period < 0) fail(host, "it asked for a timer with a negative period");
        of(host).effects_.timer = Time{period};
    }
    static void set_idle(const wrasse_host* host, std::uint32_t slices) noexcept {
        of(host).effects_.idle_slices = slices;
    }
    static void save(const wrasse_host* host, const void* state, std::uint64_t size) noexcept {
        const auto* first = static_cast<const std::byte*>(state);
        guarded(host, [&](Instance& self) { self.effects_.state.assign(first, first + size); });
    }
    static void fail(const wrasse_host* host, const char* cause) noexcept { of(host).effects_.failure = cause; }
    static const char* run_record(const wrasse_host* host) noexcept {
        guarded(host, [](Instance& self) { self.record_ = self.surroundings_.run_record(); });
        return of(host).record_.c_str();
    }

    static wrasse_array allocate(const wrasse_host* /*host*/, std::uint64_t bytes) noexcept {
        // malloc, unlike aligned_alloc, reuses a freed frame's block for the next frame without fragmenting the heap.
        constexpr std::size_t alignment = 64;
        std::size_t space = bytes + alignment;
        void* block = bytes < SIZE_MAX / 2 ? std::malloc(sizeof(wrasse_buffer) + space) : nullptr;
        if (block == nullptr) return {};
        auto* owner = new (block) wrasse_buffer{1, std::free};
        void* data = owner + 1;
        return {std::align(alignment, bytes, data, space), bytes, owner};
    }
    static std::int64_t now(const wrasse_host* host) noexcept { return of(host).surroundings_.now().count(); }
    static std::uint32_t stopping(const wrasse_host* host) noexcept {
        return of(host).surroundings_.stopping() ? 1 : 0;
    }
    static void expect_end(const wrasse_host* host, std::int64_t time) noexcept {
        of(host).surroundings_.expect_end(Time{time});
    }
    static void log(const wrasse_host* host, std::uint32_t level, const char* text) noexcept {
        guarded(host, [&](Instance& self) {
            self.surroundings_.log(level == WRASSE_NOTE ? WRASSE_NOTE : WRASSE_WARNING, text);
        });
    }
    static void metric(const wrasse_host* host, const char* name, double value) noexcept {
        guarded(host, [&](Instance& self) { self.surroundings_.metric(name, value); });
    }
};

Instance::Instance(const wrasse_node_type& type, Placement placement, Surroundings& surroundings)
    : type_{type},
      placement_{std::move(placement)},
      surroundings_{surroundings},
      no_inputs_(type.input_count),
      table_{{.size = sizeof(wrasse_host),
              .threads = placement_.threads,
              .seed = placement_.seed,
              .run_seed = placement_.run_seed,
              .path = placement_.path.c_str(),
              .folder = placement_.folder.c_str(),
              .input_connected = placement_.input_connected.data(),
              .output_connected = placement_.output_connected.data(),
              .send = Callbacks::send,
              .set_timer = Callbacks::set_timer,
              .set_idle = Callbacks::set_idle,
              .save = Callbacks::save,
              .fail = Callbacks::fail,
              .run_record = Callbacks::run_record,
              .allocate = Callbacks::allocate,
              .now = Callbacks::now,
              .stopping = Callbacks::stopping,
              .expect_end = Callbacks::expect_end,
              .log = Callbacks::log,
              .metric = Callbacks::metric},
             this} {
    for (const wrasse_output& output : outputs(type)) layouts_.push_back(&Layout::of(*output.type));
    node_ = type.create(&table_);
    if (node_ == nullptr) throw std::runtime_error{"the node cannot be made: " + effects_.failure};
}

Instance::~Instance() { type_.destroy(node_); }

wrasse_status Instance::dispatch(const wrasse_event& event, std::span<const Packet> packets) {
    if (event.inputs == nullptr && !no_inputs_.empty()) {
        wrasse_event filled = event;
        filled.inputs = no_inputs_.data();
        return dispatch(filled);
    }
    packets_ = packets;
    effects_.failure.clear();
    const std::uint32_t status = type_.handle(node_, &event);
    if (status < WRASSE_FAILED && effects_.failure.empty()) return static_cast<wrasse_status>(status);
    if (effects_.failure.empty()) effects_.failure = "it failed and gave no cause";
    return WRASSE_FAILED;
}

wrasse_status Instance::dispatch(wrasse_event_kind kind, Time time) {
    wrasse_event event{};
    event.kind = kind;
    event.time = time.count();
    return dispatch(event);
}

wrasse_status Instance::set(std::uint32_t param, const Setting& value, Time time) {
    const wrasse_value plain = as_value(value);
    return dispatch({WRASSE_PARAM, param, time.count(), nullptr, &plain, nullptr, 0});
}

wrasse_pace Instance::pace() const {
    const std::uint32_t pace = type_.pace == nullptr ? std::uint32_t{WRASSE_COMPUTED} : type_.pace(node_);
    return pace <= WRASSE_LIVE ? static_cast<wrasse_pace>(pace) : WRASSE_BLOCKING;
}

}  // namespace wrasse::hosting
