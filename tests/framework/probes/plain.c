/* A plugin in plain C, on abi.h alone. Its variants are wrong in one way each. */
#include <wrasse/abi.h>

#include <stddef.h>
#include <stdlib.h>

#ifdef FROM_THE_FUTURE
#undef WRASSE_NODE_SYMBOL_PREFIX
#define WRASSE_NODE_SYMBOL_PREFIX "wrasse_node_v2."
#endif
#ifndef VALUE_NAME
#define VALUE_NAME "value"
#endif
#ifndef OUTPUT_NAME
#define OUTPUT_NAME "out"
#endif
#ifdef NEEDS_LIBRARY
uint64_t factor(void);
#else
static uint64_t factor(void) { return 2; }
#endif

typedef struct token {
    uint64_t value;
    uint32_t hops;
    wrasse_array payload;
} token;

static const wrasse_field token_fields[] = {{VALUE_NAME, WRASSE_UINT64, WRASSE_SINGLE, offsetof(token, value), NULL},
                                            {"hops", WRASSE_UINT32, WRASSE_SINGLE, offsetof(token, hops), NULL},
                                            {"payload", WRASSE_UINT8, WRASSE_SEQUENCE, offsetof(token, payload), NULL}};
static const wrasse_type token_type = {"probe_msgs/Token", "", sizeof(token), 3, token_fields};
static const wrasse_input input = {"in", "Tokens", &token_type, WRASSE_TRIGGER, 0, 0};
static const wrasse_output output = {OUTPUT_NAME, "Their doubles", &token_type};

static void* create(const wrasse_host* host) { return (void*)host; }

static void destroy(void* node) { (void)node; }

static uint32_t handle(void* node, const wrasse_event* event) {
    const wrasse_host* host = node;
    if (event->kind == WRASSE_MESSAGE) {
        token doubled = *(const token*)event->inputs[0].data;
        doubled.value *= factor();
        host->send(host, 0, &doubled, event->time);
    }
    return WRASSE_OK;
}

WRASSE_EXPORT_NODE(describe, "plain.doubler") {
    static const wrasse_node_type type = {.doc = "Doubles",
                                          .version = "3.1",
                                          .input_count = 1,
                                          .output_count = 1,
                                          .inputs = &input,
                                          .outputs = &output,
                                          .create = create,
                                          .destroy = destroy,
                                          .handle = handle};
    return &type;
}
