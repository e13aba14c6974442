/* The binary interface between Wrasse and a plugin.
 *
 * A plugin is a shared library that exports one function for each node type (see WRASSE_EXPORT_NODE). Only C types
 * cross this boundary, and no exception does, so the two sides may be built by different compilers with different
 * options.
 *
 * Strings are UTF-8, end in NUL and are never NULL. Declarations (types, ports, parameters) live as long as the
 * library. Every other pointer lives until the call that received it returns, unless its comment says otherwise. Times
 * are nanoseconds since the start of the run. */
#ifndef WRASSE_ABI_H
#define WRASSE_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WRASSE_ABI_VERSION 1
#define WRASSE_NODE_SYMBOL_PREFIX "wrasse_node_v1."
#define WRASSE_FOREVER INT64_MAX

/* ---- Messages ---------------------------------------------------------------------------------------------------- */

/* A block of memory with a count of its holders. `destroy` points into the host or the C library, never into a plugin,
 * so a buffer may outlive the plugin that filled it. */
typedef struct wrasse_buffer {
    uint64_t holders;
    void (*destroy)(void* buffer);
} wrasse_buffer;

/* `size` elements, which nobody changes once they are sent. `owner` is NULL only when `size` is 0. A string is an array
 * of bytes with no final NUL. */
typedef struct wrasse_array {
    const void* data;
    uint64_t size;
    wrasse_buffer* owner;
} wrasse_array;

/* [any thread] Becomes a holder of `buffer`. */
static inline void wrasse_retain(wrasse_buffer* buffer) { __atomic_add_fetch(&buffer->holders, 1, __ATOMIC_RELAXED); }

/* [any thread] Stops holding `buffer`. Returns 1 to its last holder, who then releases any arrays inside the elements
 * and calls `destroy`. */
static inline int wrasse_release(wrasse_buffer* buffer) {
    return __atomic_sub_fetch(&buffer->holders, 1, __ATOMIC_ACQ_REL) == 0;
}

enum wrasse_field_kind {
    WRASSE_BOOL,
    WRASSE_INT8,
    WRASSE_UINT8,
    WRASSE_INT16,
    WRASSE_UINT16,
    WRASSE_INT32,
    WRASSE_UINT32,
    WRASSE_INT64,
    WRASSE_UINT64,
    WRASSE_FLOAT32,
    WRASSE_FLOAT64,
    WRASSE_STRING,
    WRASSE_STRUCT
};

#define WRASSE_SINGLE 0
#define WRASSE_SEQUENCE UINT32_MAX

typedef struct wrasse_field {
    const char* name;
    uint32_t kind;                  /* wrasse_field_kind */
    uint32_t count;                 /* WRASSE_SINGLE, a C array's length, or WRASSE_SEQUENCE for a wrasse_array */
    uint32_t offset;                /* bytes from the start of the struct */
    const struct wrasse_type* type; /* for WRASSE_STRUCT; otherwise NULL */
} wrasse_field;

/* A message is a C struct, aligned to 8 bytes at most, that this table describes whole. Two types are the same when
 * their names and fields are. If the first field is a std_msgs/Header, the host writes the message's time into it. */
typedef struct wrasse_type {
    const char* name; /* "package/Name", as in ROS 2 */
    const char* doc;
    uint32_t size;
    uint32_t field_count;
    const wrasse_field* fields;
} wrasse_type;

typedef struct wrasse_message {
    const void* data; /* the struct, or NULL when the input has none; to keep it, copy it and retain its arrays */
    int64_t time;     /* of the observation that it came from */
} wrasse_message;

/* ---- Declarations ------------------------------------------------------------------------------------------------ */

enum wrasse_input_kind {
    WRASSE_TRIGGER, /* each message is an event */
    WRASSE_MATCHED, /* a message on each connected matched input, all of one time, is one event */
    WRASSE_LATEST   /* causes no event; every event offers its newest message, unless that is older than max_age */
};

typedef struct wrasse_input {
    const char* name;
    const char* doc;
    const wrasse_type* type;
    uint32_t kind;     /* wrasse_input_kind */
    uint32_t optional; /* 1 if a graph may leave it unconnected */
    int64_t max_age;   /* for WRASSE_LATEST */
} wrasse_input;

typedef struct wrasse_output {
    const char* name;
    const char* doc;
    const wrasse_type* type;
} wrasse_output;

enum wrasse_param_kind {
    WRASSE_FLAG,    /* integer: 0 or 1 */
    WRASSE_INTEGER, /* integer */
    WRASSE_REAL,    /* real, always finite */
    WRASSE_TEXT,    /* text */
    WRASSE_PATH,    /* text: empty, a URI with a scheme, or a path that the host has made absolute */
    WRASSE_REALS    /* reals and count */
};

/* Only the members that the parameter's kind names are meaningful. */
typedef struct wrasse_value {
    int64_t integer;
    double real;
    const char* text;
    const double* reals;
    uint64_t count;
} wrasse_value;

enum wrasse_param_flag {
    WRASSE_REQUIRED = 1,    /* has no default */
    WRASSE_ADJUSTABLE = 2,  /* may change while the node runs */
    WRASSE_EXCLUDES_MIN = 4 /* must be above `min`, not equal to it */
};

typedef struct wrasse_param {
    const char* name;
    const char* doc;
    uint32_t kind;  /* wrasse_param_kind */
    uint32_t flags; /* wrasse_param_flag */
    wrasse_value initial;
    double min, max; /* for numbers; infinite where there is no limit */
    uint32_t choice_count;
    const char* const* choices; /* for text: the values allowed, if there are any */
} wrasse_param;

enum wrasse_role {
    WRASSE_ORDINARY,
    WRASSE_OBSERVER,   /* only watches: its failure never stops the run */
    WRASSE_SUPERVISOR, /* guards the actuators */
    WRASSE_ACTUATOR    /* moves the vehicle: stopped first when a run fails or is interrupted */
};

enum wrasse_node_flag {
    WRASSE_SOURCE = 1, /* has no inputs, and gets WRASSE_PRODUCE events */
    WRASSE_CONTROL = 2 /* runs on the reserved thread, as supervisors and actuators always do */
};

enum wrasse_pace {
    WRASSE_COMPUTED, /* never waits for the world outside */
    WRASSE_BLOCKING, /* may wait, so a source gets a thread of its own */
    WRASSE_LIVE      /* may wait, and keeps real time, so the graph takes the live clock by default */
};

/* ---- Running ----------------------------------------------------------------------------------------------------- */

/* A node's life: PARAM for each value given, CHECK, START, perhaps RESTORE, any of the rest, STOP. It may be destroyed
 * after CHECK, so it opens nothing before START. STOP comes once if START succeeded, even after a failure. */
enum wrasse_event_kind {
    WRASSE_PARAM,   /* parameter `index` becomes `*value`, which is of its kind and within its limits */
    WRASSE_CHECK,   /* fail if the parameters contradict one another or the connections */
    WRASSE_START,   /* open files and devices */
    WRASSE_RESTORE, /* take over `state`, which a node of the same type saved */
    WRASSE_PRODUCE, /* send the next observation, waiting for it if need be */
    WRASSE_MESSAGE, /* a trigger or the matched inputs have messages */
    WRASSE_TIMER,   /* the period given to set_timer has passed */
    WRASSE_IDLE,    /* do about a millisecond of work that can wait */
    WRASSE_SAVE,    /* pass the node's state to the host's `save`, if it has any */
    WRASSE_STOP     /* flush and close */
};

typedef struct wrasse_event {
    uint32_t kind; /* wrasse_event_kind */
    uint32_t index;
    int64_t time;                 /* of the triggering observation; for other events, the clock's */
    const wrasse_message* inputs; /* one for each declared input */
    const wrasse_value* value;
    const void* state;
    uint64_t state_size;
} wrasse_event;

enum wrasse_status {
    WRASSE_OK,
    WRASSE_RESTING,  /* from IDLE: nothing more to do until the next message */
    WRASSE_FINISHED, /* the node's work is over: STOP comes next */
    WRASSE_FAILED    /* after telling the host's `fail` why */
};

enum wrasse_log_level { WRASSE_NOTE, WRASSE_WARNING };

/* What the host offers one node. It lives as long as the node, and only ever grows at its end. Functions marked [event]
 * may be called only while handling an event, on that thread; the others, from any thread. */
typedef struct wrasse_host {
    uint32_t size;      /* of this struct */
    uint32_t threads;   /* the run's thread budget */
    uint64_t seed;      /* this node's own: a function of the run's seed and the node's path */
    uint64_t run_seed;  /* for what several nodes must agree on */
    const char* path;   /* the node's path in the graph */
    const char* folder; /* the run's folder, which exists from START on */
    const uint8_t* input_connected;
    const uint8_t* output_connected;

    /* [event] Copies the struct and retains its arrays. The message leaves when the event ends. */
    void (*send)(const struct wrasse_host*, uint32_t output, const void* data, int64_t time);
    /* [event] Asks for a TIMER event each `period` from now on; 0 cancels. */
    void (*set_timer)(const struct wrasse_host*, int64_t period);
    /* [event] Asks for IDLE events after each MESSAGE: `slices` on the stepped clock, as many as fit on the live one.
     */
    void (*set_idle)(const struct wrasse_host*, uint32_t slices);
    /* [event] */
    void (*save)(const struct wrasse_host*, const void* state, uint64_t size);
    /* [event] */
    void (*fail)(const struct wrasse_host*, const char* cause);
    /* [event] The text of run.json as it stands, valid until the event ends. */
    const char* (*run_record)(const struct wrasse_host*);

    /* Uninitialised bytes, aligned to 64, with the caller as their one holder. `owner` is NULL when memory is short. */
    wrasse_array (*allocate)(const struct wrasse_host*, uint64_t bytes);
    int64_t (*now)(const struct wrasse_host*);
    /* 1 once the run wants to end. A node that waits asks at least every 100 ms. */
    uint32_t (*stopping)(const struct wrasse_host*);
    /* The time at which this node expects to finish, for the progress bar. */
    void (*expect_end)(const struct wrasse_host*, int64_t time);
    void (*log)(const struct wrasse_host*, uint32_t level, const char* text);
    /* Sets NODE.`name` in metrics.json. */
    void (*metric)(const struct wrasse_host*, const char* name, double value);
} wrasse_host;

typedef struct wrasse_node_type {
    const char* doc;
    const char* version; /* the plugin's own */
    uint32_t role;       /* wrasse_role */
    uint32_t flags;      /* wrasse_node_flag */
    uint32_t input_count, output_count, param_count;
    const wrasse_input* inputs;
    const wrasse_output* outputs;
    const wrasse_param* params;

    /* Calls for one node never overlap, but may come from different threads. */

    /* Opens nothing. Returns NULL after telling the host's `fail` why. */
    void* (*create)(const wrasse_host* host);
    void (*destroy)(void* node);
    /* Everything that happens to a node comes through here. Returns a wrasse_status. */
    uint32_t (*handle)(void* node, const wrasse_event* event);
    /* After CHECK: a wrasse_pace. May be NULL, which means WRASSE_COMPUTED. */
    uint32_t (*pace)(void* node);
} wrasse_node_type;

/* Begins the definition of the function that describes the node type `type`, a string literal of lower-case letters,
 * digits, '_' and '.'. The function opens nothing, and returns NULL if it fails. Its symbol spells the interface's
 * version and the type's name, so the host learns both without loading the library. */
#define WRASSE_EXPORT_NODE(function, type)                                                 \
    __attribute__((visibility("default"))) const wrasse_node_type* function(void) __asm__( \
        WRASSE_NODE_SYMBOL_PREFIX type);                                                   \
    const wrasse_node_type* function(void)

#ifdef __cplusplus
}
#endif

#endif
