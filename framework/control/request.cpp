#include "control/request.hpp"

#include "graph/document.hpp"

#include <algorithm>

namespace wrasse::control {
namespace {

/// Takes the members of a request one by one, so that those left over are known.
class Members {
public:
    Members(const Value& request, Faults& faults) : request_{request}, faults_{faults} {}

    template <class Field>
    void take(const char* key, Field& field) {
        taken_.emplace_back(key);
        if (const Value* value = request_.find(key)) read(*value, field);
    }

    template <class Field>
    void require(const char* key, Field& field) {
        if (request_.find(key) == nullptr) faults_.add(request_.place, "the request needs \"{}\"", key);
        take(key, field);
    }

    /// A misspelt "after_s" would otherwise arm the vehicle at once.
    void refuse_others() {
        for (const Value& member : request_.items) {
            if (std::ranges::count(taken_, member.key) > 0) continue;
            faults_.add(member.place, "unknown key '{:.40}'{}", member.key, suggestion(member.key, taken_));
        }
    }

private:
    void expect(bool holds, const Value& value, const char* kind) {
        if (!holds) faults_.add(value.place, "\"{}\" must be {}", value.key, kind);
    }

    template <class Text>
    void read(const Value& value, Text& text) {
        expect(value.text() != nullptr, value, "text");
        if (value.text() != nullptr) text = *value.text();
    }

    void read(const Value& value, bool& flag) {
        expect(value.kind == Value::Kind::scalar && std::holds_alternative<bool>(value.scalar), value, "true or false");
        flag = value.scalar == hosting::Setting{true};
    }

    void read(const Value& value, double& number) {
        const auto given = value.kind == Value::Kind::scalar ? hosting::as_number(value.scalar) : std::nullopt;
        expect(given.has_value(), value, "a number");
        number = given.value_or(0);
    }

    void read(const Value& value, std::vector<std::string>& texts) {
        const bool is_list = value.kind == Value::Kind::array && std::ranges::all_of(value.items, &Value::text);
        expect(is_list, value, "a list of texts");
        if (!is_list) return;
        for (const Value& item : value.items) texts.push_back(*item.text());
    }

    const Value& request_;
    Faults& faults_;
    std::vector<std::string> taken_;
};

}  // namespace

Request parse_request(const std::string& text) {
    using enum Request::Command;
    static const std::vector<std::string> commands{"status", "stop", "disarm", "arm", "set", "swap", "watch"};
    Faults faults;
    const std::optional<Value> document = parse_document(text, "request", faults);
    faults.throw_if_any();
    Members members{*document, faults};
    std::string command;
    members.require("command", command);
    faults.throw_if_any();
    const auto known = std::ranges::find(commands, command);
    if (known == commands.end())
        faults.add(document->place, "unknown command '{:.40}'{}", command, suggestion(command, commands));
    faults.throw_if_any();

    Request request{static_cast<Request::Command>(known - commands.begin())};
    switch (request.command) {
        case status:
        case stop:
        case disarm:
            return request;  // Whatever else it holds, the vehicle must stop.
        case arm:
            members.take("after_s", request.after_s);
            members.take("at_depth", request.at_depth);
            break;
        case set:
            members.require("target", request.target);
            members.require("value", request.value);
            break;
        case swap:
            members.require("node", request.node);
            members.take("type", request.type);
            members.take("sets", request.sets);
            members.take("plugin_paths", request.plugin_paths);
            members.take("fresh", request.is_fresh);
            break;
        case watch:
            members.require("outputs", request.outputs);
            break;
    }
    members.take("folder", request.folder);
    members.refuse_others();
    faults.throw_if_any();
    return request;
}

}  // namespace wrasse::control
