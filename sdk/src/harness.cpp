#include <wrasse/harness.hpp>

#include <wrasse/hosting/instance.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <stdexcept>

namespace wrasse {
namespace {

using namespace hosting;

const wrasse_node_type& linked_type(const std::string& name) {
    void* symbol = dlsym(RTLD_DEFAULT, (WRASSE_NODE_SYMBOL_PREFIX + name).c_str());
    if (symbol == nullptr) {
        throw std::runtime_error{"no node type '" + name +
                                 "' is linked into this program; check its WRASSE_NODE, and the test's PLUGINS"};
    }
    const wrasse_node_type* type = reinterpret_cast<const wrasse_node_type* (*)()>(symbol)();
    if (type == nullptr) throw std::runtime_error{"the constructor of '" + name + "' threw"};
    return *type;
}

template <class Declaration>
std::uint32_t find(std::span<const Declaration> declared, std::string_view name, const char* what) {
    if (const auto index = index_of(declared, name)) return *index;
    std::string names;
    for (const Declaration& each : declared) names.append(names.empty() ? "" : ", ").append(each.name);
    throw std::runtime_error{std::string{"the node has no "} + what + " '" + std::string{name} + "'; it has " +
                             (names.empty() ? "none" : names)};
}

template <class Port>
std::uint32_t find(std::span<const Port> ports, std::string_view name, const char* what, const wrasse_type& type) {
    const std::uint32_t index = find(ports, name, what);
    if (fingerprint(*ports[index].type) == fingerprint(type)) return index;
    throw std::runtime_error{"'" + std::string{name} + "' carries " + ports[index].type->name + ", not " + type.name};
}

std::filesystem::path make_temporary_folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "wrasse-harness-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error{"cannot make the folder " + pattern};
    return pattern;
}

}  // namespace

struct Harness::Bench final : Surroundings {
    Bench(const std::string& name, std::uint64_t seed)
        : type{linked_type(name)},
          folder{make_temporary_folder()},
          placement{"node", folder, seed, seed, 1, {}, std::vector<std::uint8_t>(type.output_count, 1)},
          settings(type.param_count),
          waiting(type.input_count),
          sent(type.output_count) {
        for (const wrasse_input& input : inputs(type)) {
            placement.input_connected.push_back(input.optional == 0 ? 1 : 0);
        }
    }

    Time now() const override { return clock; }
    bool stopping() const override { return interrupted; }
    std::string run_record() const override { return record; }
    void expect_end(Time /*time*/) override {}
    void log(wrasse_log_level level, std::string_view text) override {
        if (level == WRASSE_WARNING) warnings.emplace_back(text);
    }
    void metric(std::string_view name, double value) override { metrics[std::string{name}] = value; }

    Instance& checked() {
        if (node) return *node;
        node.emplace(type, placement, *this);
        for (std::uint32_t index = 0; index < type.param_count; ++index) {
            if (settings[index]) {
                absorb(node->set(index, *settings[index], clock));
            } else if ((type.params[index].flags & WRASSE_REQUIRED) != 0) {
                throw std::runtime_error{std::string{"the parameter '"} + type.params[index].name + "' is required"};
            }
        }
        absorb(node->dispatch(WRASSE_CHECK, clock));
        return *node;
    }

    Instance& running() {
        if (stopped) throw std::runtime_error{"the node has stopped"};
        if (!started) absorb(checked().dispatch(WRASSE_START, clock));
        started = true;
        return *node;
    }

    wrasse_status handle(wrasse_event_kind kind, Time time) {
        Instance& instance = running();
        std::vector<wrasse_message> messages(type.input_count);
        for (std::size_t index = 0; index < messages.size(); ++index) {
            const wrasse_input& input = type.inputs[index];
            const Packet& packet = waiting[index];
            if (!packet) continue;
            if (input.kind == WRASSE_LATEST ? now() - packet.time() <= Time{input.max_age} : kind == WRASSE_MESSAGE) {
                messages[index] = {packet.data(), packet.time().count()};
            }
        }
        return absorb(instance.dispatch({kind, 0, time.count(), messages.data(), nullptr, nullptr, 0}));
    }

    wrasse_status absorb(wrasse_status status) {
        Effects& effects = node->effects();
        for (auto& [output, packet] : std::exchange(effects.sent, {})) sent[output].push_back(std::move(packet));
        if (const auto period = std::exchange(effects.timer, std::nullopt)) {
            timer = *period;
            next_tick = timer > Time{} && timer < forever - now() ? now() + timer : forever;
        }
        finished |= status == WRASSE_FINISHED;
        if (status == WRASSE_FAILED) throw std::runtime_error{effects.failure};
        return status;
    }

    const wrasse_node_type& type;
    std::filesystem::path folder;
    Placement placement;
    std::vector<std::optional<Setting>> settings;
    std::map<std::string, double> metrics;
    std::vector<std::string> warnings;
    std::string record = R"({"nodes": {}})";
    std::atomic<Time> clock{};
    std::atomic<bool> interrupted = false;
    Time timer{};
    Time next_tick = forever;
    bool started = false;
    bool finished = false;
    bool stopped = false;
    std::optional<Instance> node;
    std::vector<Packet> waiting;
    std::vector<std::vector<Packet>> sent;
};

Harness::Harness(const std::string& type, std::uint64_t seed) : bench_{std::make_unique<Bench>(type, seed)} {}

Harness::~Harness() {
    if (bench_->started && !bench_->stopped) bench_->node->dispatch(WRASSE_STOP, bench_->now());
    std::error_code ignored;
    std::filesystem::remove_all(bench_->folder, ignored);
}

Harness& Harness::set(std::string_view param, const Setting& value) {
    const std::uint32_t index = find(params(bench_->type), param, "parameter");
    const wrasse_param& declared = bench_->type.params[index];
    const std::optional<Setting> accepted = accept(declared, value);
    if (!accepted) throw std::runtime_error{"'" + std::string{param} + "' must be " + requirement(declared)};
    if (bench_->started && (declared.flags & WRASSE_ADJUSTABLE) == 0) {
        throw std::runtime_error{"'" + std::string{param} + "' cannot change while the node runs"};
    }
    if (bench_->node) bench_->absorb(bench_->node->set(index, *accepted, bench_->now()));
    bench_->settings[index] = accepted;
    return *this;
}

Harness& Harness::connect(std::string_view input) {
    bench_->placement.input_connected[find(inputs(bench_->type), input, "input")] = 1;
    return *this;
}

Harness& Harness::start() {
    bench_->running();
    return *this;
}

Harness& Harness::put(std::string_view input, const wrasse_type& type, const void* message, Time time) {
    const std::uint32_t index = find(inputs(bench_->type), input, "input", type);
    bench_->waiting[index] = Packet{Layout::of(type), message, time};
    return connect(input);
}

Harness& Harness::process() {
    std::vector<Packet*> triggers;
    Time time{};
    for (std::size_t index = 0; index < bench_->waiting.size(); ++index) {
        if (!bench_->waiting[index] || bench_->type.inputs[index].kind == WRASSE_LATEST) continue;
        triggers.push_back(&bench_->waiting[index]);
        time = std::max(time, triggers.back()->time());
    }
    Instance& node = bench_->running();
    bench_->clock = std::max(bench_->now(), time);
    wrasse_status status = bench_->handle(WRASSE_MESSAGE, time);
    for (Packet* packet : triggers) *packet = {};
    for (std::uint32_t slice = 0; slice < node.effects().idle_slices && status == WRASSE_OK; ++slice) {
        status = bench_->handle(WRASSE_IDLE, bench_->now());
    }
    return *this;
}

Harness& Harness::advance(Time duration) {
    start();
    const Time end = bench_->now() + duration;
    while (bench_->next_tick <= end && !bench_->finished) {
        bench_->clock = std::max(bench_->now(), bench_->next_tick);
        bench_->next_tick += bench_->timer;
        bench_->handle(WRASSE_TIMER, bench_->now());
    }
    bench_->clock = end;
    return *this;
}

Harness& Harness::produce(std::size_t calls) {
    for (start(); calls > 0 && !bench_->finished; --calls) bench_->handle(WRASSE_PRODUCE, bench_->now());
    return *this;
}

void Harness::interrupt() { bench_->interrupted = true; }

std::vector<std::byte> Harness::save() {
    bench_->handle(WRASSE_SAVE, bench_->now());
    return std::exchange(bench_->node->effects().state, {});
}

Harness& Harness::restore(std::span<const std::byte> state) {
    bench_->absorb(bench_->running().dispatch(
        {WRASSE_RESTORE, 0, bench_->now().count(), nullptr, nullptr, state.data(), state.size()}));
    return *this;
}

Harness& Harness::stop() {
    Instance& node = bench_->running();
    bench_->stopped = true;
    bench_->absorb(node.dispatch(WRASSE_STOP, bench_->now()));
    return *this;
}

std::vector<const void*> Harness::sent(std::string_view output, const wrasse_type& type) const {
    std::vector<const void*> messages;
    for (const Packet& packet : bench_->sent[find(outputs(bench_->type), output, "output", type)]) {
        messages.push_back(packet.data());
    }
    return messages;
}

const void* Harness::last(std::string_view output, const wrasse_type& type) const {
    const std::vector<Packet>& packets = bench_->sent[find(outputs(bench_->type), output, "output", type)];
    if (packets.empty()) throw std::runtime_error{"nothing was sent on '" + std::string{output} + "'"};
    return packets.back().data();
}

std::vector<Time> Harness::times(std::string_view output) const {
    std::vector<Time> times;
    for (const Packet& packet : bench_->sent[find(outputs(bench_->type), output, "output")]) {
        times.push_back(packet.time());
    }
    return times;
}

Harness& Harness::clear() {
    for (std::vector<Packet>& packets : bench_->sent) packets.clear();
    return *this;
}

bool Harness::finished() const { return bench_->finished; }
wrasse_pace Harness::pace() { return bench_->checked().pace(); }
const std::map<std::string, double>& Harness::metrics() const { return bench_->metrics; }
const std::vector<std::string>& Harness::warnings() const { return bench_->warnings; }
const std::filesystem::path& Harness::folder() const { return bench_->folder; }

Harness& Harness::set_run_record(std::string json) {
    bench_->record = std::move(json);
    return *this;
}

}  // namespace wrasse
