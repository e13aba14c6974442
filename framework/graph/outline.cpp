#include "graph/outline.hpp"

#include "graph/overrides.hpp"
#include "host/declarations.hpp"

#include <algorithm>
#include <cmath>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_expanded_bytes = 128 * megabyte;
/// Every node inside a subgraph carries its name.
constexpr std::size_t max_name_bytes = 200;
constexpr double max_seconds = 1e9;
/// The highest whose ports DDS can number.
constexpr double max_domain = 232;
constexpr double max_megabytes = 1e9;

/// About what it takes in memory, once it is read.
std::size_t weight(const Value& value) {
    constexpr std::size_t of_any_value = 128;
    std::size_t bytes = of_any_value + value.key.size() + (value.text() != nullptr ? value.text()->size() : 0);
    for (const Value& item : value.items) bytes += weight(item);
    return bytes;
}

template <class Enum>
Enum choice(std::span<const char* const> names, const hosting::Setting& chosen) {
    return static_cast<Enum>(std::ranges::find(names, std::get<std::string>(chosen)) - names.begin());
}

}  // namespace

std::unique_ptr<Outline> OutlineReader::read(const fs::path& file, const Place& named_at) {
    std::error_code unresolved;
    fs::path identity = fs::canonical(file, unresolved);
    if (unresolved) identity = fs::absolute(file);
    if (std::ranges::count(including_, identity) > 0) {
        faults_.add(named_at, "{} includes itself", file.string());
        return nullptr;
    }
    if (including_.size() > max_subgraph_depth) {
        faults_.add(named_at, "subgraphs are nested more than {} deep", max_subgraph_depth);
        return nullptr;
    }
    const auto [document, is_new] = documents_.try_emplace(identity);
    if (is_new) document->second = read_document(file, named_at, faults_);
    if (!document->second) return nullptr;

    expanded_bytes_ += weight(*document->second);
    if (expanded_bytes_ > max_expanded_bytes) {
        faults_.add(named_at, "a graph may come to {} MB at most, with a copy of each subgraph wherever it is included",
                    max_expanded_bytes / megabyte);
        faults_.throw_if_any();
    }
    including_.push_back(identity);
    auto outline = read_graph(*document->second, file.parent_path());
    including_.pop_back();
    return outline;
}

std::unique_ptr<Outline> OutlineReader::read_resolved(const std::string& text, const std::string& name) {
    const std::optional<Value> document = parse_document(text, name, faults_);
    is_resolved_ = true;
    auto outline = document ? read_graph(*document, {}) : nullptr;
    is_resolved_ = false;
    return outline;
}

std::unique_ptr<Outline> OutlineReader::read_graph(const Value& graph, const fs::path& folder) {
    if (!has_keys(graph,
                  {"version", "nodes", "inputs", "outputs", "record", "hosts", "network", "description", "$schema"}))
        return nullptr;
    const std::optional<hosting::Setting> version = option(graph, declare("version", WRASSE_INTEGER, 1));
    if (graph.find("version") == nullptr) faults_.add(graph.place, "the graph needs \"version\": {}", graph_version);
    if (version && std::get<std::int64_t>(*version) != graph_version) {
        faults_.add(graph.find("version")->place, "the graph is of version {}, and this Wrasse reads version {}",
                    std::get<std::int64_t>(*version), graph_version);
        return nullptr;
    }
    option(graph, declare("description", WRASSE_TEXT));
    wants_recording_ |= option(graph, declare("record", WRASSE_FLAG)) == hosting::Setting{true};

    auto outline = std::make_unique<Outline>();
    outline->network = read_network(graph, folder);
    for (const Value& input : members(graph, "inputs")) outline->inputs.push_back(input.key);
    for (const Value& output : members(graph, "outputs")) {
        read_sender(output, outline->outputs.emplace_back(Connection{output.key, output.place}));
    }
    for (const Value& node : members(graph, "nodes")) {
        if (++node_count_ > max_nodes) {
            faults_.add(node.place, "a graph may have {} nodes at most, its subgraphs included", max_nodes);
            faults_.throw_if_any();
        }
        outline->nodes.push_back(read_node(node, folder));
    }
    if (outline->nodes.empty()) faults_.add(graph.place, "the graph has no \"nodes\"");
    return outline;
}

Network OutlineReader::read_network(const Value& graph, const fs::path& folder) {
    Network network;
    for (const Value& host : members(graph, "hosts")) {
        const std::string* address = host.text();
        if (!is_name(host.key) || address == nullptr || address->empty() ||
            address->find_first_of(", =") != std::string::npos) {
            faults_.add(host.place, R"(a host is a name and an address, such as "vision": "192.168.2.3")");
        }
        if (including_.size() > 1) faults_.add(host.place, R"(only the outermost graph lists "hosts")");
        network.hosts.push_back({host.key, address != nullptr ? *address : ""});
    }
    const Value* options = graph.find("network");
    if (options == nullptr || !has_keys(*options, {"domain", "security"})) return network;
    if (const auto domain = option(*options, declare("domain", WRASSE_INTEGER, 0, max_domain))) {
        network.domain = std::get<std::int64_t>(*domain);
    }
    if (const auto security = option(*options, declare("security", WRASSE_PATH))) {
        network.security = fs::absolute(folder / std::get<std::string>(*security));
    }
    return network;
}

OutlineNode OutlineReader::read_node(const Value& value, const fs::path& folder) {
    OutlineNode node{value.key, value.place};
    if (!is_resolved_ && node.name.size() > max_name_bytes) {
        faults_.add(node.place, "a node's name may have {} bytes at most", max_name_bytes);
        return node;
    }
    if (!is_resolved_ && !is_name(node.name))
        faults_.add(node.place, "the name '{}' may have only letters, digits, '_' and '-'", node.name);
    if (node.name == subgraph_inputs)
        faults_.add(node.place, "'{}' names a subgraph's inputs; rename the node", node.name);
    std::vector<std::string> keys{"type",        "graph",    "params",  "in",         "match_tolerance_s",
                                  "description", "on_error", "isolate", "deadline_s", "memory_mb",
                                  "record",      "host"};
    if (is_resolved_) keys.insert(keys.end(), {"defaults", "sha256", "remote"});
    if (!has_keys(value, keys)) return node;
    node.containment = read_containment(value);
    node.host = std::get<std::string>(option(value, declare("host", WRASSE_TEXT)).value_or(std::string{}));
    node.is_remote = option(value, declare("remote", WRASSE_FLAG)) == hosting::Setting{true};
    option(value, declare("description", WRASSE_TEXT));

    if ((value.find("type") == nullptr) == (value.find("graph") == nullptr)) {
        faults_.add(node.place, R"('{}' needs either a "type" or a "graph")", node.name);
    } else if (const auto type = option(value, declare("type", WRASSE_TEXT))) {
        node.type = std::get<std::string>(*type);
        node.type_place = value.find("type")->place;
        if (node.type.empty()) faults_.add(node.type_place, "the type of '{}' is empty", node.name);
    } else if (const auto file = option(value, declare("graph", WRASSE_PATH))) {
        const fs::path name = std::get<std::string>(*file);
        std::error_code unreadable;
        const bool is_shipped =
            !shipped_.empty() && !fs::exists(folder / name, unreadable) && fs::exists(shipped_ / name, unreadable);
        node.subgraph = read((is_shipped ? shipped_ : folder) / name, value.find("graph")->place);
    }

    for (const Value& input : members(value, "in")) node.inputs.push_back(read_connection(input));
    std::optional<Directory> inside;
    for (const Value& param : members(value, "params")) {
        Assignment assignment{param.place, param.setting(), folder};
        if (node.subgraph) {
            if (!inside) inside.emplace(*node.subgraph, Directory::Of::nodes, faults_);
            inside->assign(param.key, std::move(assignment));
        } else {
            node.params.emplace(param.key, std::move(assignment));
        }
    }
    node.is_recorded = option(value, declare("record", WRASSE_FLAG)) != hosting::Setting{false};
    if (node.subgraph && !node.is_recorded)
        faults_.add(node.place, "\"record\" belongs to a node inside '{}'", node.name);
    if (is_resolved_) {
        node.defaults.emplace();
        for (const Value& param : members(value, "defaults")) {
            node.defaults->emplace(param.key, Assignment{param.place, param.setting(), folder});
        }
    }
    if (const auto tolerance = duration(value, "match_tolerance_s", 0)) {
        node.match_tolerance = *tolerance;
        if (node.subgraph) faults_.add(node.place, "\"match_tolerance_s\" belongs to a node inside '{}'", node.name);
    }
    return node;
}

ContainmentOptions OutlineReader::read_containment(const Value& value) {
    ContainmentOptions options{.deadline = duration(value, "deadline_s", 1e-3)};
    if (const auto policy = option(value, declare("on_error", WRASSE_TEXT, 0, 0, on_error_names))) {
        options.on_error = choice<OnError>(on_error_names, *policy);
    }
    if (const auto isolate = option(value, declare("isolate", WRASSE_FLAG))) options.isolate = std::get<bool>(*isolate);
    if (const auto megabytes = option(value, declare("memory_mb", WRASSE_INTEGER, 1, max_megabytes))) {
        options.memory_bytes = std::get<std::int64_t>(*megabytes) * megabyte;
    }
    return options;
}

Connection OutlineReader::read_connection(const Value& value) {
    Connection connection{value.key, value.place};
    if (value.kind != Value::Kind::object) {
        read_sender(value, connection);
        return connection;
    }
    has_keys(value, {"from", "queue", "policy", "feedback", "delay_s", "max_age_s"});
    if (const Value* from = value.find("from")) {
        read_sender(*from, connection);
    } else {
        faults_.add(value.place, R"('{}' needs "from": "NODE.OUTPUT")", value.key);
    }
    if (const auto queue = option(value, declare("queue", WRASSE_INTEGER, 1, max_queue))) {
        connection.queue = std::get<std::int64_t>(*queue);
    }
    if (const auto policy = option(value, declare("policy", WRASSE_TEXT, 0, 0, overflow_names))) {
        connection.overflow = choice<Overflow>(overflow_names, *policy);
    }
    connection.feedback = option(value, declare("feedback", WRASSE_FLAG)) == hosting::Setting{true};
    connection.delay = duration(value, "delay_s", 1e-9);
    connection.max_age = duration(value, "max_age_s", 0);
    return connection;
}

void OutlineReader::read_sender(const Value& value, Connection& connection) {
    const std::string* text = value.text();
    const std::size_t dot = text == nullptr ? std::string::npos : text->rfind('.');
    if (dot == std::string::npos || dot == 0) {
        faults_.add(value.place, "'{}' must name its sender as \"NODE.OUTPUT\"", connection.name);
        return;
    }
    connection.node = text->substr(0, dot);
    connection.output = text->substr(dot + 1);
}

std::optional<Time> OutlineReader::duration(const Value& object, const char* key, double min_seconds) {
    const auto seconds = option(object, declare(key, WRASSE_REAL, min_seconds, max_seconds));
    if (!seconds) return std::nullopt;
    return from_seconds(std::get<double>(*seconds));
}

}  // namespace wrasse
