/* A plugin in plain C, on the header that was released as version 1. Neither file may change: they stand for the
 * plugins that users have built. It reads each member that the host writes, and calls each function that it offers. */
#include "abi.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct parcel {
    wrasse_array route;
    uint32_t hops;
    wrasse_array weights;
} parcel;

static const wrasse_field parcel_fields[] = {
    {"route", WRASSE_STRING, WRASSE_SINGLE, offsetof(parcel, route), NULL},
    {"hops", WRASSE_UINT32, WRASSE_SINGLE, offsetof(parcel, hops), NULL},
    {"weights", WRASSE_FLOAT64, WRASSE_SEQUENCE, offsetof(parcel, weights), NULL}};
static const wrasse_type parcel_type = {"abi_msgs/Parcel", "What each courier adds to", sizeof(parcel), 3,
                                        parcel_fields};
static const wrasse_input input = {"in", "Parcels", &parcel_type, WRASSE_TRIGGER, 0, 0};
static const wrasse_output output = {"out", "With their weights scaled", &parcel_type};
static const wrasse_param params[] = {
    {"gain", "Scales the weights", WRASSE_REAL, WRASSE_ADJUSTABLE, {0, 1, "", NULL, 0}, 0, 100, 0, NULL},
    {"refusal", "A cause to fail with", WRASSE_TEXT, 0, {0, 0, "", NULL, 0}, 0, 0, 0, NULL}};

typedef struct node {
    const wrasse_host* host;
    double gain;
    uint32_t ticks, slices;
} node;

static void* create(const wrasse_host* host) {
    node* self = calloc(1, sizeof(node));
    self->host = host;
    self->gain = 1;
    return self;
}

static void pass_on(const node* self, const wrasse_message* message) {
    const wrasse_host* host = self->host;
    parcel copy = *(const parcel*)message->data;
    const double* weights = copy.weights.data;
    const uint64_t count = copy.weights.size;
    copy.weights = host->allocate(host, count * sizeof(double));
    copy.weights.size = count;
    for (uint64_t at = 0; at < count; ++at) ((double*)copy.weights.data)[at] = self->gain * weights[at];
    ++copy.hops;
    host->send(host, 0, &copy, message->time);
    if (wrasse_release(copy.weights.owner)) copy.weights.owner->destroy(copy.weights.owner);
}

static void report(const node* self) {
    const wrasse_host* host = self->host;
    host->metric(host, "ticks", self->ticks);
    host->metric(host, "slices", self->slices);
    host->metric(host, "now_s", host->now(host) / 1e9);
    host->metric(host, "run_seed", host->run_seed);
    host->metric(host, "threads", host->threads);
    host->metric(host, "placed",
                 host->size >= sizeof(wrasse_host) && host->seed != 0 && host->folder[0] != '\0' &&
                     host->input_connected[0] && host->output_connected[0] && host->run_record(host)[0] == '{' &&
                     host->stopping(host) <= 1);
    host->log(host, WRASSE_WARNING, host->path);
}

static uint32_t handle(void* opaque, const wrasse_event* event) {
    node* self = opaque;
    const wrasse_host* host = self->host;
    switch (event->kind) {
        case WRASSE_PARAM:
            if (event->index == 0) self->gain = event->value->real;
            if (event->index == 0 || event->value->text[0] == '\0') break;
            host->fail(host, event->value->text);
            return WRASSE_FAILED;
        case WRASSE_START:
            host->set_timer(host, 1000000000);
            host->set_idle(host, 2);
            host->expect_end(host, 3000000000);
            break;
        case WRASSE_MESSAGE:
            pass_on(self, &event->inputs[0]);
            break;
        case WRASSE_TIMER:
            ++self->ticks;
            break;
        case WRASSE_IDLE:
            ++self->slices;
            break;
        case WRASSE_SAVE:
            host->save(host, &self->gain, sizeof self->gain);
            break;
        case WRASSE_RESTORE:
            if (event->state_size == sizeof self->gain) memcpy(&self->gain, event->state, sizeof self->gain);
            break;
        case WRASSE_STOP:
            report(self);
            break;
        default:
            break;
    }
    return WRASSE_OK;
}

WRASSE_EXPORT_NODE(describe, "veteran.courier") {
    static const wrasse_node_type type = {"Scales weights", "1.0",   WRASSE_ORDINARY, 0,      1,    1,      2,
                                          &input,           &output, params,          create, free, handle, NULL};
    return &type;
}
