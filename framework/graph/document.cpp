#include "graph/document.hpp"

#include "graph/json.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

namespace wrasse {
namespace {

constexpr std::size_t max_file_bytes = 8 << 20;
constexpr std::size_t max_depth = 16;
constexpr std::size_t max_values = 500'000;

/// Builds Values from the parser's events. The stream's position tells where each event came from.
class Builder final : public Json::json_sax_t {
public:
    Builder(const std::string& text, std::string file, Faults& faults)
        : text_{text}, stream_{text}, file_{std::move(file)}, faults_{faults} {
        for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
            line_starts_.push_back(at + 1);
        }
    }

    std::optional<Value> parse() {
        if (!Json::sax_parse(stream_, this, Json::input_format_t::json, true, /*ignore_comments=*/true)) return {};
        return std::move(root_);
    }

    bool null() override { return begin(Value::Kind::null) && end(); }
    bool boolean(bool flag) override { return scalar(flag); }
    bool number_integer(std::int64_t number) override { return scalar(number); }
    bool number_unsigned(std::uint64_t number) override {
        return number > INT64_MAX ? scalar(static_cast<double>(number)) : scalar(static_cast<std::int64_t>(number));
    }
    bool number_float(double number, const std::string& /*spelling*/) override { return scalar(number); }
    bool string(std::string& text) override { return scalar(std::move(text)); }
    bool binary(Json::binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return begin(Value::Kind::object); }
    bool end_object() override { return end(); }
    bool start_array(std::size_t /*size*/) override { return begin(Value::Kind::array); }
    bool end_array() override { return end(); }

    bool key(std::string& name) override {
        key_place_ = place(position() - std::min(position(), name.size() + 2));
        key_ = std::move(name);
        return true;
    }

    bool parse_error(std::size_t after, const std::string& /*token*/, const Json::exception& error) override {
        const std::size_t at = std::min(after - 1, text_.size());
        const std::size_t before = text_.find_last_not_of(" \t\r\n", at - 1);
        if (before < at && text_[before] == ',' && (text_[at] == '}' || text_[at] == ']')) {
            faults_.add(place(before), "bad JSON: remove the comma before '{}'", text_[at]);
            return false;
        }
        // The parser's text begins with its error number and its own idea of the position.
        const std::string_view what = error.what();
        const std::size_t dash = what.find(" - ");
        faults_.add(place(at), "bad JSON: {:.200}",
                    what.substr(dash == std::string::npos ? what.find(' ') + 1 : dash + 3));
        return false;
    }

private:
    struct Open {
        Value value;
        std::set<std::string> keys{};
    };

    std::size_t position() { return stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in); }

    Place place(std::size_t offset) const {
        const auto next_line = std::ranges::upper_bound(line_starts_, offset);
        return {file_, static_cast<int>(next_line - line_starts_.begin()),
                static_cast<int>(offset - next_line[-1]) + 1};
    }

    bool begin(Value::Kind kind) {
        const bool is_member = !open_.empty() && open_.back().value.kind == Value::Kind::object;
        const Place here = is_member ? key_place_ : place(position() - 1);
        if (open_.size() == max_depth) {
            faults_.add(here, "values are nested more than {} deep", max_depth);
            return false;
        }
        if (++values_ > max_values) {
            faults_.add(here, "the file has more than {} values", max_values);
            return false;
        }
        open_.push_back({{kind, here, is_member ? key_ : ""}});
        return true;
    }

    bool end() {
        Value value = std::move(open_.back().value);
        open_.pop_back();
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (Open& parent = open_.back();
                   parent.value.kind == Value::Kind::array || parent.keys.insert(value.key).second) {
            parent.value.items.push_back(std::move(value));
        } else {
            faults_.add(value.place, "duplicate key '{}', first on line {}", value.key,
                        parent.value.find(value.key)->place.line);
        }
        return true;
    }

    bool scalar(hosting::Setting setting) {
        if (!begin(Value::Kind::scalar)) return false;
        open_.back().value.scalar = std::move(setting);
        return end();
    }

    const std::string& text_;
    std::istringstream stream_;
    std::string file_;
    Faults& faults_;
    std::vector<std::size_t> line_starts_{0};
    std::vector<Open> open_;
    std::size_t values_ = 0;
    std::string key_;
    Place key_place_;
    Value root_;
};

}  // namespace

const Value* Value::find(std::string_view member) const {
    const auto found = std::ranges::find(items, member, &Value::key);
    return found == items.end() ? nullptr : &*found;
}

const std::string* Value::text() const { return kind == Kind::scalar ? std::get_if<std::string>(&scalar) : nullptr; }

std::optional<hosting::Setting> Value::setting() const {
    if (kind == Kind::scalar) return scalar;
    if (kind != Kind::array) return std::nullopt;
    std::vector<double> numbers;
    for (const Value& item : items) {
        const std::optional<double> number = item.kind == Kind::scalar ? hosting::as_number(item.scalar) : std::nullopt;
        if (!number) return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<Value> parse_document(const std::string& text, const std::string& name, Faults& faults) {
    return Builder{text, name, faults}.parse();
}

std::optional<Value> read_document(const std::filesystem::path& file, const Place& named_at, Faults& faults,
                                   std::string_view noun) {
    std::ifstream stream{file, std::ios::binary};
    std::string text;
    for (std::array<char, 1 << 16> block; stream && text.size() <= max_file_bytes;) {
        text.append(block.data(), stream.read(block.data(), block.size()).gcount());
    }
    if (!stream.is_open() || stream.bad()) {
        faults.add(named_at, "cannot read the {} {}: {}", noun, file.string(), std::strerror(errno));
    } else if (text.size() > max_file_bytes) {
        faults.add({file}, "a {} file may have {} MB at most", noun, max_file_bytes >> 20);
    } else if (text.find('\0') != std::string::npos) {
        faults.add({file}, "this is not UTF-8 text; save the {} as UTF-8", noun);
    } else {
        return parse_document(text, file, faults);
    }
    return std::nullopt;
}

bool DocumentReader::has_keys(const Value& object, const std::vector<std::string>& keys) {
    if (object.kind != Value::Kind::object) {
        faults_.add(object.place, "expected an object here, with keys such as \"{}\"", keys.front());
        return false;
    }
    for (const Value& member : object.items) {
        if (std::ranges::count(keys, member.key) > 0) continue;
        faults_.add(member.place, "unknown key '{}'{}", member.key, suggestion(member.key, keys));
    }
    return true;
}

const std::vector<Value>& DocumentReader::members(const Value& parent, std::string_view key) {
    static const std::vector<Value> none;
    const Value* object = parent.find(key);
    if (object == nullptr) return none;
    if (object->kind == Value::Kind::object) return object->items;
    faults_.add(object->place, "\"{}\" must be an object", key);
    return none;
}

std::optional<hosting::Setting> DocumentReader::option(const Value& object, const wrasse_param& param) {
    const Value* value = object.find(param.name);
    if (value == nullptr) return std::nullopt;
    auto accepted = value->kind == Value::Kind::scalar ? hosting::accept(param, value->scalar) : std::nullopt;
    if (!accepted) faults_.add(value->place, "\"{}\" must be {}", param.name, hosting::requirement(param));
    return accepted;
}

}  // namespace wrasse
