/// Typed parameters. One declaration gives the checks, the help text and the JSON Schema.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/ports.hpp>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace wrasse {

/// A file, a folder or a URI. A relative path arrives made absolute.
using Path = std::filesystem::path;

struct Limits {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    bool excludes_min = false;
    std::vector<const char*> choices{};
};

inline Limits above(double min) { return {.min = min, .excludes_min = true}; }
inline Limits at_least(double min) { return {.min = min}; }
inline Limits between(double min, double max) { return {.min = min, .max = max}; }
/// For text, or for an enum whose enumerators count from 0 in this order.
inline Limits one_of(std::initializer_list<const char*> choices) { return {.choices = choices}; }

/// Has no default constructor, so that `{}` means an empty default.
struct Required {
    constexpr explicit Required(std::nullptr_t) {}
};
/// In place of a default: the graph must give a value.
inline constexpr Required required{nullptr};

enum class Change { fixed, adjustable };
/// After the description: the value may change while the node runs.
inline constexpr Change adjustable = Change::adjustable;

/// T is bool, an integer, double, std::string, Path, an enum with one_of(), or std::vector<double>.
template <class T>
class Param final : detail::AnyParam {
    static_assert(std::is_integral_v<T> || std::is_enum_v<T> || std::is_same_v<T, double> ||
                      std::is_same_v<T, std::string> || std::is_same_v<T, Path> ||
                      std::is_same_v<T, std::vector<double>>,
                  "A parameter is a bool, an integer, a double, a std::string, a Path, an enum or a "
                  "std::vector<double>");

public:
    Param(detail::Wiring* node, const char* name, T initial, Limits limits, const char* doc, Change change = {})
        : value_{std::move(initial)}, choices_{std::move(limits.choices)} {
        if constexpr (kind() == WRASSE_INTEGER) {
            if constexpr (std::is_unsigned_v<T> || sizeof(T) < 8) {
                limits.min = std::max<double>(limits.min, std::numeric_limits<T>::min());
            }
            if constexpr (sizeof(T) < 8) limits.max = std::min<double>(limits.max, std::numeric_limits<T>::max());
        }
        const auto flags = static_cast<std::uint32_t>((change == adjustable ? WRASSE_ADJUSTABLE : 0) |
                                                      (limits.excludes_min ? WRASSE_EXCLUDES_MIN : 0));
        node->params_.push_back({name, doc, kind(), flags, as_value(), limits.min, limits.max,
                                 static_cast<std::uint32_t>(choices_.size()), choices_.data()});
        node->param_values_.push_back(this);
    }
    Param(detail::Wiring* node, const char* name, T initial, const char* doc, Change change = {})
        requires(!std::is_enum_v<T>)
        : Param{node, name, std::move(initial), Limits{}, doc, change} {}
    Param(detail::Wiring* node, const char* name, Required, Limits limits, const char* doc)
        : Param{node, name, T{}, std::move(limits), doc} {
        node->params_.back().flags |= WRASSE_REQUIRED;
    }
    Param(detail::Wiring* node, const char* name, Required, const char* doc)
        requires(!std::is_enum_v<T>)
        : Param{node, name, required, Limits{}, doc} {}
    explicit Param(...) : Param{nullptr, "", T{}, Limits{}, ""} {
        static_assert(detail::well_formed<T>,
                      "In a wrasse::Node, write Param<T> member{this, name, default or required, [limits,] "
                      "description}; an enum's limits are one_of({names})");
    }

    const T& operator*() const { return value_; }
    const T* operator->() const { return &value_; }
    operator const T&() const {
        static_assert(detail::well_formed<T>, "Read a parameter with a star, as *name");
        return value_;
    }

private:
    static constexpr std::uint32_t kind() {
        if constexpr (std::is_same_v<T, bool>) {
            return WRASSE_FLAG;
        } else if constexpr (std::is_integral_v<T>) {
            return WRASSE_INTEGER;
        } else if constexpr (std::is_same_v<T, double>) {
            return WRASSE_REAL;
        } else if constexpr (std::is_same_v<T, std::string> || std::is_enum_v<T>) {
            return WRASSE_TEXT;
        } else if constexpr (std::is_same_v<T, Path>) {
            return WRASSE_PATH;
        } else {
            return WRASSE_REALS;
        }
    }

    wrasse_value as_value() const {
        wrasse_value value{0, 0, "", nullptr, 0};
        if constexpr (std::is_integral_v<T>) {
            value.integer = static_cast<std::int64_t>(value_);
        } else if constexpr (std::is_enum_v<T>) {
            value.text = choices_.at(static_cast<std::size_t>(value_));
        } else if constexpr (kind() == WRASSE_REAL) {
            value.real = value_;
        } else if constexpr (std::is_same_v<T, std::vector<double>>) {
            value.reals = value_.data();
            value.count = value_.size();
        } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Path>) {
            value.text = value_.c_str();
        }
        return value;
    }

    void assign(const wrasse_value& value) override {
        if constexpr (std::is_integral_v<T>) {
            value_ = static_cast<T>(value.integer);
        } else if constexpr (std::is_enum_v<T>) {
            value_ = static_cast<T>(std::ranges::find(choices_, std::string_view{value.text}) - choices_.begin());
        } else if constexpr (kind() == WRASSE_REAL) {
            value_ = value.real;
        } else if constexpr (std::is_same_v<T, std::vector<double>>) {
            value_.assign(value.reals, value.reals + value.count);
        } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Path>) {
            value_ = value.text;
        }
    }

    T value_;
    std::vector<const char*> choices_;
};

}  // namespace wrasse
