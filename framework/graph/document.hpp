/// JSON that remembers where each value stood.
#pragma once

#include "graph/fault.hpp"

#include <wrasse/hosting/setting.hpp>

#include <cmath>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wrasse {

struct Value {
    enum class Kind { null, scalar, array, object };

    Kind kind = Kind::null;
    Place place;                ///< Of its key, inside an object
    std::string key;            ///< Inside an object
    hosting::Setting scalar{};  ///< A flag, a number or text
    std::vector<Value> items{};

    const Value* find(std::string_view member) const;
    /// Null unless it is text.
    const std::string* text() const;
    /// The scalar, or an array of numbers as a list.
    std::optional<hosting::Setting> setting() const;
};

/// Comments are allowed. Returns nothing, and adds a fault, if the file cannot be read or is not JSON. A duplicate key
/// is a fault too, and is left out. `named_at` is where the file was asked for.
std::optional<Value> read_document(const std::filesystem::path& file, const Place& named_at, Faults& faults,
                                   std::string_view noun = "graph");
/// Likewise for text that is already at hand. `name` stands for its file in faults.
std::optional<Value> parse_document(const std::string& text, const std::string& name, Faults& faults);

/// What the readers of documents share. Each method adds a fault for what does not fit, and then goes without it.
class DocumentReader {
protected:
    explicit DocumentReader(Faults& faults) : faults_{faults} {}

    /// Options are checked as parameters are.
    static wrasse_param declare(const char* key, wrasse_param_kind kind, double min = -HUGE_VAL, double max = HUGE_VAL,
                                std::span<const char* const> choices = {}) {
        return {key, "", kind, 0, {}, min, max, static_cast<std::uint32_t>(choices.size()), choices.data()};
    }
    /// Whether it is an object at all.
    bool has_keys(const Value& object, const std::vector<std::string>& keys);
    const std::vector<Value>& members(const Value& parent, std::string_view key);
    std::optional<hosting::Setting> option(const Value& object, const wrasse_param& param);

    Faults& faults_;
};

}  // namespace wrasse
