#include "cli/commands.hpp"
#include "graph/json.hpp"
#include "graph/outline.hpp"

#include <cmath>

namespace wrasse::cli {
namespace {

using namespace hosting;

/// What does not depend on the plugins.
constexpr const char* frame = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Wrasse graph",
  "type": "object",
  "required": ["version", "nodes"],
  "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "version": {},
    "description": {"type": "string"},
    "record": {"type": "boolean", "description": "Writes dive.mcap without --record"},
    "hosts": {"type": "object", "additionalProperties": {"type": "string"}, "description": "Each computer's name and address"},
    "network": {"type": "object", "additionalProperties": false, "properties": {
      "domain": {"type": "integer", "minimum": 0, "description": "Of DDS"},
      "security": {"type": "string", "description": "A folder of certificates"}
    }},
    "inputs": {"type": "object", "description": "As a subgraph: a description for each input, read as inputs.NAME"},
    "outputs": {"type": "object", "additionalProperties": {"$ref": "#/definitions/sender"}},
    "nodes": {"type": "object", "minProperties": 1, "additionalProperties": {"$ref": "#/definitions/node"}}
  },
  "definitions": {
    "sender": {"type": "string", "pattern": "^[^.]+\\.[^.]+$", "description": "NODE.OUTPUT"},
    "connection": {"oneOf": [
      {"$ref": "#/definitions/sender"},
      {"type": "object", "required": ["from"], "additionalProperties": false, "properties": {
        "from": {"$ref": "#/definitions/sender"},
        "queue": {"type": "integer", "minimum": 1, "description": "How many messages may wait"},
        "policy": {"description": "What a full queue does on the live clock"},
        "feedback": {"type": "boolean", "description": "Marks the edge that closes a cycle"},
        "delay_s": {"type": "number", "exclusiveMinimum": 0, "description": "Of a feedback edge, on the stepped clock"},
        "max_age_s": {"type": "number", "minimum": 0, "description": "Of a latest value"}
      }}
    ]},
    "node": {
      "type": "object",
      "additionalProperties": false,
      "oneOf": [{"required": ["type"]}, {"required": ["graph"]}],
      "properties": {
        "type": {},
        "graph": {"type": "string", "description": "A graph file to include"},
        "description": {"type": "string"},
        "params": {"type": "object"},
        "in": {"type": "object", "additionalProperties": {"$ref": "#/definitions/connection"}},
        "match_tolerance_s": {"type": "number", "minimum": 0, "description": "How far apart matched messages may be"},
        "record": {"type": "boolean", "description": "false leaves the node's messages out of a recording"},
        "host": {"type": "string", "description": "Where it runs; by default on the first of the hosts"},
        "on_error": {"description": "What follows when the node fails"},
        "isolate": {"type": "boolean", "description": "Runs the node in a process of its own"},
        "deadline_s": {"type": "number", "minimum": 0.001, "description": "The longest that an isolated node's event may take"},
        "memory_mb": {"type": "integer", "minimum": 1, "description": "The most that an isolated node may hold"}
      }
    }
  }
})";

Json param_schema(const wrasse_param& param) {
    constexpr std::array kinds{"boolean", "integer", "number", "string", "string", "array"};
    Json schema{{"type", kinds.at(param.kind)}, {"description", param.doc}};
    if ((param.flags & WRASSE_REQUIRED) == 0) schema["default"] = to_json(default_of(param));
    for (const char* choice : std::span{param.choices, param.choice_count}) schema["enum"].push_back(choice);
    if (param.kind == WRASSE_REALS) schema["items"] = {{"type", "number"}};
    Json& number = param.kind == WRASSE_REALS ? schema["items"] : schema;
    if (std::isfinite(param.min))
        number[(param.flags & WRASSE_EXCLUDES_MIN) != 0 ? "exclusiveMinimum" : "minimum"] = param.min;
    if (std::isfinite(param.max)) number["maximum"] = param.max;
    return schema;
}

/// A required parameter may come from `--set`, so the schema requires only inputs.
Json node_schema(const NodeType& type) {
    const Json closed{{"additionalProperties", false}, {"properties", Json::object()}};
    Json schema{{"description", type.declared->doc}, {"properties", {{"params", closed}, {"in", closed}}}};
    for (const wrasse_param& param : params(*type.declared)) {
        schema["properties"]["params"]["properties"][param.name] = param_schema(param);
    }
    for (const wrasse_input& input : inputs(*type.declared)) {
        schema["properties"]["in"]["properties"][input.name] = {
            {"description", fmt::format("{} ({})", input.doc, input.type->name)}};
        if (input.optional != 0) continue;
        schema["properties"]["in"]["required"].push_back(input.name);
        schema["required"] = {"in"};
    }
    return {{"if", {{"required", {"type"}}, {"properties", {{"type", {{"const", type.name}}}}}}}, {"then", schema}};
}

}  // namespace

Exit print_schema(Catalogue& catalogue) {
    Json schema = Json::parse(frame);
    schema["properties"]["version"]["const"] = graph_version;
    Json& connection = schema["definitions"]["connection"]["oneOf"][1]["properties"];
    connection["queue"]["maximum"] = max_queue;
    connection["policy"]["enum"] = overflow_names;
    Json& node = schema["definitions"]["node"];
    node["properties"]["on_error"]["enum"] = on_error_names;
    for (const NodeType& type : usable_types(catalogue)) {
        node["properties"]["type"]["enum"].push_back(type.name);
        node["allOf"].push_back(node_schema(type));
    }
    fmt::print("{}", to_text(schema));
    return done;
}

}  // namespace wrasse::cli
