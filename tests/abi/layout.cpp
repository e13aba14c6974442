/// Compiles only while today's abi.h lays out all of version 1 as it was released.
#include <cstddef>
#include <cstdint>
#include <string_view>

// Functions with C linkage would clash whatever their namespace.
#define wrasse_retain v1_retain
#define wrasse_release v1_release
namespace v1 {
#include "v1/abi.h"
}
#undef wrasse_retain
#undef wrasse_release
#undef WRASSE_ABI_H
#undef WRASSE_ABI_VERSION
#undef WRASSE_NODE_SYMBOL_PREFIX
#undef WRASSE_FOREVER
#undef WRASSE_SINGLE
#undef WRASSE_SEQUENCE
#undef WRASSE_EXPORT_NODE

#include <wrasse/abi.h>

static_assert(WRASSE_ABI_VERSION == 1 && std::string_view{WRASSE_NODE_SYMBOL_PREFIX} == "wrasse_node_v1.");
static_assert(WRASSE_FOREVER == INT64_MAX && WRASSE_SINGLE == 0 && WRASSE_SEQUENCE == UINT32_MAX);

#define SAME_MEMBER(type, member) \
    offsetof(type, member) == offsetof(v1::type, member) && sizeof(type::member) == sizeof(v1::type::member)
#define SAME_VALUE(name) \
    int{name} == int { v1::name }

// NOLINTBEGIN(bugprone-sizeof-expression): the size of a pointer member is what is meant.
static_assert(SAME_MEMBER(wrasse_buffer, holders) && SAME_MEMBER(wrasse_buffer, destroy));

static_assert(SAME_MEMBER(wrasse_array, data) && SAME_MEMBER(wrasse_array, size) && SAME_MEMBER(wrasse_array, owner));

static_assert(SAME_MEMBER(wrasse_field, name) && SAME_MEMBER(wrasse_field, kind) && SAME_MEMBER(wrasse_field, count));
static_assert(SAME_MEMBER(wrasse_field, offset) && SAME_MEMBER(wrasse_field, type));

static_assert(SAME_MEMBER(wrasse_type, name) && SAME_MEMBER(wrasse_type, doc) && SAME_MEMBER(wrasse_type, size));
static_assert(SAME_MEMBER(wrasse_type, field_count) && SAME_MEMBER(wrasse_type, fields));

static_assert(SAME_MEMBER(wrasse_message, data) && SAME_MEMBER(wrasse_message, time));

static_assert(SAME_MEMBER(wrasse_input, name) && SAME_MEMBER(wrasse_input, doc) && SAME_MEMBER(wrasse_input, type));
static_assert(SAME_MEMBER(wrasse_input, kind) && SAME_MEMBER(wrasse_input, optional));
static_assert(SAME_MEMBER(wrasse_input, max_age));

static_assert(SAME_MEMBER(wrasse_output, name) && SAME_MEMBER(wrasse_output, doc) && SAME_MEMBER(wrasse_output, type));

static_assert(SAME_MEMBER(wrasse_value, integer) && SAME_MEMBER(wrasse_value, real) && SAME_MEMBER(wrasse_value, text));
static_assert(SAME_MEMBER(wrasse_value, reals) && SAME_MEMBER(wrasse_value, count));

static_assert(SAME_MEMBER(wrasse_param, name) && SAME_MEMBER(wrasse_param, doc) && SAME_MEMBER(wrasse_param, kind));
static_assert(SAME_MEMBER(wrasse_param, flags) && SAME_MEMBER(wrasse_param, initial) && SAME_MEMBER(wrasse_param, min));
static_assert(SAME_MEMBER(wrasse_param, max) && SAME_MEMBER(wrasse_param, choice_count));
static_assert(SAME_MEMBER(wrasse_param, choices));

static_assert(SAME_MEMBER(wrasse_event, kind) && SAME_MEMBER(wrasse_event, index) && SAME_MEMBER(wrasse_event, time));
static_assert(SAME_MEMBER(wrasse_event, inputs) && SAME_MEMBER(wrasse_event, value));
static_assert(SAME_MEMBER(wrasse_event, state) && SAME_MEMBER(wrasse_event, state_size));

static_assert(SAME_MEMBER(wrasse_host, size) && SAME_MEMBER(wrasse_host, threads) && SAME_MEMBER(wrasse_host, seed));
static_assert(SAME_MEMBER(wrasse_host, run_seed) && SAME_MEMBER(wrasse_host, path) && SAME_MEMBER(wrasse_host, folder));
static_assert(SAME_MEMBER(wrasse_host, input_connected) && SAME_MEMBER(wrasse_host, output_connected));
static_assert(SAME_MEMBER(wrasse_host, send) && SAME_MEMBER(wrasse_host, set_timer));
static_assert(SAME_MEMBER(wrasse_host, set_idle) && SAME_MEMBER(wrasse_host, save) && SAME_MEMBER(wrasse_host, fail));
static_assert(SAME_MEMBER(wrasse_host, run_record) && SAME_MEMBER(wrasse_host, allocate));
static_assert(SAME_MEMBER(wrasse_host, now) && SAME_MEMBER(wrasse_host, stopping));
static_assert(SAME_MEMBER(wrasse_host, expect_end) && SAME_MEMBER(wrasse_host, log));
static_assert(SAME_MEMBER(wrasse_host, metric));

static_assert(SAME_MEMBER(wrasse_node_type, doc) && SAME_MEMBER(wrasse_node_type, version));
static_assert(SAME_MEMBER(wrasse_node_type, role) && SAME_MEMBER(wrasse_node_type, flags));
static_assert(SAME_MEMBER(wrasse_node_type, input_count) && SAME_MEMBER(wrasse_node_type, output_count));
static_assert(SAME_MEMBER(wrasse_node_type, param_count) && SAME_MEMBER(wrasse_node_type, inputs));
static_assert(SAME_MEMBER(wrasse_node_type, outputs) && SAME_MEMBER(wrasse_node_type, params));
static_assert(SAME_MEMBER(wrasse_node_type, create) && SAME_MEMBER(wrasse_node_type, destroy));
static_assert(SAME_MEMBER(wrasse_node_type, handle) && SAME_MEMBER(wrasse_node_type, pace));
// NOLINTEND(bugprone-sizeof-expression)

// Only wrasse_host and wrasse_event may grow. The host makes those, one at a time; the rest lie in arrays, in one
// another, or in an old plugin's memory.
#define SAME_SIZE(type) sizeof(type) == sizeof(v1::type)
static_assert(SAME_SIZE(wrasse_buffer) && SAME_SIZE(wrasse_array) && SAME_SIZE(wrasse_field) && SAME_SIZE(wrasse_type));
static_assert(SAME_SIZE(wrasse_message) && SAME_SIZE(wrasse_input) && SAME_SIZE(wrasse_output));
static_assert(SAME_SIZE(wrasse_value) && SAME_SIZE(wrasse_param) && SAME_SIZE(wrasse_node_type));

static_assert(SAME_VALUE(WRASSE_BOOL) && SAME_VALUE(WRASSE_INT8) && SAME_VALUE(WRASSE_UINT8));
static_assert(SAME_VALUE(WRASSE_INT16) && SAME_VALUE(WRASSE_UINT16) && SAME_VALUE(WRASSE_INT32));
static_assert(SAME_VALUE(WRASSE_UINT32) && SAME_VALUE(WRASSE_INT64) && SAME_VALUE(WRASSE_UINT64));
static_assert(SAME_VALUE(WRASSE_FLOAT32) && SAME_VALUE(WRASSE_FLOAT64) && SAME_VALUE(WRASSE_STRING));
static_assert(SAME_VALUE(WRASSE_STRUCT));
static_assert(SAME_VALUE(WRASSE_TRIGGER) && SAME_VALUE(WRASSE_MATCHED) && SAME_VALUE(WRASSE_LATEST));
static_assert(SAME_VALUE(WRASSE_FLAG) && SAME_VALUE(WRASSE_INTEGER) && SAME_VALUE(WRASSE_REAL));
static_assert(SAME_VALUE(WRASSE_TEXT) && SAME_VALUE(WRASSE_PATH) && SAME_VALUE(WRASSE_REALS));
static_assert(SAME_VALUE(WRASSE_REQUIRED) && SAME_VALUE(WRASSE_ADJUSTABLE) && SAME_VALUE(WRASSE_EXCLUDES_MIN));
static_assert(SAME_VALUE(WRASSE_ORDINARY) && SAME_VALUE(WRASSE_OBSERVER) && SAME_VALUE(WRASSE_SUPERVISOR));
static_assert(SAME_VALUE(WRASSE_ACTUATOR));
static_assert(SAME_VALUE(WRASSE_SOURCE) && SAME_VALUE(WRASSE_CONTROL));
static_assert(SAME_VALUE(WRASSE_COMPUTED) && SAME_VALUE(WRASSE_BLOCKING) && SAME_VALUE(WRASSE_LIVE));
static_assert(SAME_VALUE(WRASSE_PARAM) && SAME_VALUE(WRASSE_CHECK) && SAME_VALUE(WRASSE_START));
static_assert(SAME_VALUE(WRASSE_RESTORE) && SAME_VALUE(WRASSE_PRODUCE) && SAME_VALUE(WRASSE_MESSAGE));
static_assert(SAME_VALUE(WRASSE_TIMER) && SAME_VALUE(WRASSE_IDLE) && SAME_VALUE(WRASSE_SAVE));
static_assert(SAME_VALUE(WRASSE_STOP));
static_assert(SAME_VALUE(WRASSE_OK) && SAME_VALUE(WRASSE_RESTING) && SAME_VALUE(WRASSE_FINISHED));
static_assert(SAME_VALUE(WRASSE_FAILED));
static_assert(SAME_VALUE(WRASSE_NOTE) && SAME_VALUE(WRASSE_WARNING));
