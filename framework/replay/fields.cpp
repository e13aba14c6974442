#include "replay/fields.hpp"

#include <fmt/core.h>
#include <wrasse/hosting/fields.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <variant>

namespace wrasse::replay {
namespace {

using namespace wrasse::detail;

using Scalar = std::variant<std::int64_t, std::uint64_t, float, double>;

constexpr std::size_t max_numbers_in_a_field = 8;

template <class T, class Wide = T>
Scalar load(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return Wide{value};
}

Scalar scalar_at(const wrasse_field& field, const std::byte* place) {
    using std::int64_t, std::uint64_t;
    constexpr std::array loads{load<std::uint8_t, uint64_t>,
                               load<std::int8_t, int64_t>,
                               load<std::uint8_t, uint64_t>,
                               load<std::int16_t, int64_t>,
                               load<std::uint16_t, uint64_t>,
                               load<std::int32_t, int64_t>,
                               load<std::uint32_t, uint64_t>,
                               load<int64_t>,
                               load<uint64_t>,
                               load<float>,
                               load<double>};
    return loads.at(field.kind)(place);
}

std::string_view text_at(const std::byte* place) {
    return {static_cast<const char*>(array_at(place).data), array_at(place).size};
}

std::string element_name(const wrasse_field& field, std::size_t index) {
    return field.count == WRASSE_SINGLE ? field.name : fmt::format("{}[{}]", field.name, index);
}

/// What follows the element's name.
std::optional<std::string> element_difference(const wrasse_field& field, const std::byte* was, const std::byte* is) {
    if (field.kind == WRASSE_STRUCT) {
        const auto inner = first_difference(*field.type, was, is);
        return inner ? std::optional{'.' + *inner} : std::nullopt;
    }
    if (field.kind == WRASSE_STRING) {
        if (text_at(was) == text_at(is)) return std::nullopt;
        return fmt::format(" was '{:.60}' and is '{:.60}'", text_at(was), text_at(is));
    }
    if (std::memcmp(was, is, element_size(field)) == 0) return std::nullopt;
    const auto spell = [](auto number) { return fmt::format("{}", number); };
    return fmt::format(" was {} and is {}", std::visit(spell, scalar_at(field, was)),
                       std::visit(spell, scalar_at(field, is)));
}

std::span<const std::byte> elements(const wrasse_field& field, const void* message) {
    const std::byte* place = static_cast<const std::byte*>(message) + field.offset;
    if (field.count != WRASSE_SEQUENCE) return {place, fixed_count(field) * element_size(field)};
    return {static_cast<const std::byte*>(array_at(place).data), array_at(place).size * element_size(field)};
}

}  // namespace

std::optional<std::string> first_difference(const wrasse_type& type, const void* was, const void* is) {
    for (const wrasse_field& field : fields(type)) {
        const std::size_t step = element_size(field);
        const auto before = elements(field, was);
        const auto after = elements(field, is);
        if (before.size() != after.size()) {
            return fmt::format("{} had {} elements and has {}", field.name, before.size() / step, after.size() / step);
        }
        if (before.empty() || (is_number(field) && std::memcmp(before.data(), after.data(), before.size()) == 0))
            continue;
        for (std::size_t at = 0; at < before.size(); at += step) {
            if (const auto found = element_difference(field, &before[at], &after[at]))
                return element_name(field, at / step) + *found;
        }
    }
    return std::nullopt;
}

std::vector<Number> numbers_of(const wrasse_type& type, const void* message) {
    std::vector<Number> numbers;
    for (const wrasse_field& field : fields(type)) {
        if (field.count > max_numbers_in_a_field || field.kind == WRASSE_STRING ||
            field.name == std::string_view{"header"})
            continue;
        for (std::size_t index = 0; index < fixed_count(field); ++index) {
            const std::byte* place = &elements(field, message)[index * element_size(field)];
            const std::string name = element_name(field, index);
            if (field.kind == WRASSE_STRUCT) {
                for (const Number& inner : numbers_of(*field.type, place))
                    numbers.push_back({name + '.' + inner.name, inner.value});
            } else {
                numbers.push_back({name, std::visit([](auto number) { return static_cast<double>(number); },
                                                    scalar_at(field, place))});
            }
        }
    }
    return numbers;
}

}  // namespace wrasse::replay
