/// The host's side of the C interface, for one node. The runtime and the test harness both stand on it.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/hosting/packet.hpp>
#include <wrasse/hosting/setting.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::hosting {

/// What a node may ask of the run around it, from any thread.
class Surroundings {
public:
    virtual Time now() const = 0;
    virtual bool stopping() const = 0;
    virtual std::string run_record() const = 0;
    virtual void expect_end(Time time) = 0;
    virtual void log(wrasse_log_level level, std::string_view text) = 0;
    virtual void metric(std::string_view name, double value) = 0;

protected:
    ~Surroundings() = default;
};

/// What a node is told about its place in the run.
struct Placement {
    std::string path;
    std::string folder;
    std::uint64_t seed = 0;
    std::uint64_t run_seed = 0;
    std::uint32_t threads = 1;
    std::vector<std::uint8_t> input_connected;
    std::vector<std::uint8_t> output_connected;
};

/// What a node did during its events. The host clears what it has acted on.
struct Effects {
    std::vector<std::pair<std::uint32_t, Packet>> sent;  ///< Each with its output
    std::optional<Time> timer;
    std::uint32_t idle_slices = 0;
    std::vector<std::byte> state;
    std::string failure;
};

/// Its plugin must outlive it.
class Instance {
public:
    /// Throws std::runtime_error with the node's own cause if it cannot be made.
    Instance(const wrasse_node_type& type, Placement placement, Surroundings& surroundings);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    /// The one door to the node. An event with no inputs gets empty ones. If `packets` hold the event's inputs, a
    /// message that the node passes on unchanged stays the same packet.
    wrasse_status dispatch(const wrasse_event& event, std::span<const Packet> packets = {});
    wrasse_status dispatch(wrasse_event_kind kind, Time time);
    /// `value` must have passed accept().
    wrasse_status set(std::uint32_t param, const Setting& value, Time time);

    wrasse_pace pace() const;
    Effects& effects() { return effects_; }

private:
    struct Table : wrasse_host {
        Instance* instance;
    };
    struct Callbacks;

    const wrasse_node_type& type_;
    Placement placement_;
    Surroundings& surroundings_;
    std::vector<const Layout*> layouts_;
    std::vector<wrasse_message> no_inputs_;
    std::span<const Packet> packets_;
    Effects effects_;
    std::string record_;
    Table table_;
    void* node_;
};

inline std::span<const wrasse_input> inputs(const wrasse_node_type& type) { return {type.inputs, type.input_count}; }
inline std::span<const wrasse_output> outputs(const wrasse_node_type& type) {
    return {type.outputs, type.output_count};
}
inline std::span<const wrasse_param> params(const wrasse_node_type& type) { return {type.params, type.param_count}; }

/// The index of the port or parameter with this name.
template <class Declaration>
std::optional<std::uint32_t> index_of(std::span<const Declaration> declared, std::string_view name) {
    for (std::uint32_t index = 0; index < declared.size(); ++index) {
        if (declared[index].name == name) return index;
    }
    return std::nullopt;
}

}  // namespace wrasse::hosting
