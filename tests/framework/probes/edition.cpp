/// Built twice, to stand for one plugin before and after a change.
#include <wrasse/node.hpp>

/// Were it exported, this variable would be STB_GNU_UNIQUE, and the loader would never let go of the library.
inline int& edition() {
    static int number = EDITION;
    return number;
}

struct Edition : wrasse::Node {
    void start() override { metric("edition", edition()); }
};
WRASSE_NODE(Edition, "probe.edition");
