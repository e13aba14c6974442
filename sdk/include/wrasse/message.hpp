/// Turns a struct into a message type.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/array.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace wrasse {

/// Since the start of the run, or a duration.
using Time = std::chrono::nanoseconds;
inline constexpr Time forever{WRASSE_FOREVER};

constexpr double to_seconds(Time time) { return std::chrono::duration<double>{time}.count(); }
/// To the nearest nanosecond; `forever` beyond what a Time can hold.
constexpr Time from_seconds(double seconds) {
    return seconds < 9e9 ? std::chrono::round<Time>(std::chrono::duration<double>{seconds}) : forever;
}

template <class T>
concept Message = requires(const T* message) { wrasse_type_of(message); };

template <class T>
const wrasse_type& type_of() {
    if constexpr (Message<T>) {
        return *wrasse_type_of(static_cast<const T*>(nullptr));
    } else {
        static_assert(detail::well_formed<T>, "This type is not a message: list a struct's fields with WRASSE_MESSAGE");
        std::abort();
    }
}

namespace detail {

template <class T>
constexpr std::uint32_t kind_of() {
    if constexpr (std::is_same_v<T, bool>) {
        return WRASSE_BOOL;
    } else if constexpr (std::is_integral_v<T>) {
        return WRASSE_INT8 + 2 * __builtin_ctz(sizeof(T)) + std::is_unsigned_v<T>;
    } else if constexpr (std::is_same_v<T, float>) {
        return WRASSE_FLOAT32;
    } else if constexpr (std::is_same_v<T, double>) {
        return WRASSE_FLOAT64;
    } else if constexpr (std::is_same_v<T, Text>) {
        return WRASSE_STRING;
    } else if constexpr (Message<T>) {
        return WRASSE_STRUCT;
    } else {
        static_assert(well_formed<T>,
                      "A field is a number, Text (not std::string), another message, or an Array (not std::vector) or "
                      "std::array of those");
        return WRASSE_STRUCT;
    }
}

template <class T>
struct Shape {
    using Element = T;
    static constexpr std::uint32_t count = WRASSE_SINGLE;
};
template <class T, std::size_t n>
struct Shape<std::array<T, n>> {
    using Element = T;
    static constexpr std::uint32_t count = n;
};
template <class T>
struct Shape<Array<T>> {
    using Element = T;
    static constexpr std::uint32_t count = WRASSE_SEQUENCE;
};

template <class Field>
wrasse_field field(const char* name, std::uint32_t offset) {
    using Element = typename Shape<Field>::Element;
    wrasse_field described{name, kind_of<Element>(), Shape<Field>::count, offset, nullptr};
    if constexpr (Message<Element>) described.type = &type_of<Element>();
    return described;
}

}  // namespace detail
}  // namespace wrasse

/// Declares `Struct` as the message type `name` ("package/Name"), after the struct and in its namespace. The list names
/// every field, 64 at most; leaving one out does not compile.
#define WRASSE_MESSAGE(Struct, name, doc, ...)                                                             \
    __VA_OPT__(inline const wrasse_type* wrasse_type_of(const Struct*) {                                   \
        [[maybe_unused]] const auto wrasse_count = [](const Struct& every_field_must_be_listed) {          \
            [[maybe_unused]] const auto& [__VA_ARGS__] = every_field_must_be_listed;                       \
        };                                                                                                 \
        static const std::array wrasse_fields{WRASSE_RESCAN(WRASSE_FIELDS(Struct, __VA_ARGS__))};          \
        static const wrasse_type wrasse_described{name, doc, sizeof(Struct), wrasse_fields.size(),         \
                                                  wrasse_fields.data()};                                   \
        return &wrasse_described;                                                                          \
    })                                                                                                     \
    static_assert(sizeof(#__VA_ARGS__) > 1, "Write WRASSE_MESSAGE(Struct, name, description, fields...)"); \
    static_assert(std::is_standard_layout_v<Struct> && alignof(Struct) <= 8, "A message is a plain struct")

// The preprocessor cannot recurse, so each rescan expands one more field.
#define WRASSE_FIELDS(Struct, first, ...)                                             \
    ::wrasse::detail::field<decltype(Struct::first)>(#first, offsetof(Struct, first)) \
        __VA_OPT__(, WRASSE_MORE_FIELDS WRASSE_PARENTHESES(Struct, __VA_ARGS__))
#define WRASSE_MORE_FIELDS() WRASSE_FIELDS
#define WRASSE_PARENTHESES ()
#define WRASSE_RESCAN(...) WRASSE_RESCAN_16(WRASSE_RESCAN_16(WRASSE_RESCAN_16(WRASSE_RESCAN_16(__VA_ARGS__))))
#define WRASSE_RESCAN_16(...) WRASSE_RESCAN_4(WRASSE_RESCAN_4(WRASSE_RESCAN_4(WRASSE_RESCAN_4(__VA_ARGS__))))
#define WRASSE_RESCAN_4(...) WRASSE_RESCAN_1(WRASSE_RESCAN_1(WRASSE_RESCAN_1(WRASSE_RESCAN_1(__VA_ARGS__))))
#define WRASSE_RESCAN_1(...) __VA_ARGS__
