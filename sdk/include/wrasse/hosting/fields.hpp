/// Reads the tables that describe message types.
#pragma once

#include <wrasse/abi.h>

#include <array>
#include <cstddef>
#include <span>

namespace wrasse::detail {

inline std::span<const wrasse_field> fields(const wrasse_type& type) { return {type.fields, type.field_count}; }

inline bool is_number(const wrasse_field& field) { return field.kind < WRASSE_STRING; }

/// The bytes of one of the field's elements in memory.
inline std::size_t element_size(const wrasse_field& field) {
    constexpr std::array<std::size_t, WRASSE_STRUCT> sizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, sizeof(wrasse_array)};
    return field.kind == WRASSE_STRUCT ? field.type->size : sizes.at(field.kind);
}

/// The elements that a field which is not a sequence holds in place.
inline std::size_t fixed_count(const wrasse_field& field) { return field.count == WRASSE_SINGLE ? 1 : field.count; }

inline const wrasse_array& array_at(const std::byte* place) { return *reinterpret_cast<const wrasse_array*>(place); }

}  // namespace wrasse::detail
