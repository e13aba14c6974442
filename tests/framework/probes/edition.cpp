/// Built twice, to stand for one plugin before and after a change.
#include "token.hpp"

#include <wrasse/node.hpp>

/// Were it exported, this variable would be STB_GNU_UNIQUE, and the loader would never let go of the library.
inline int& edition() {
    static int number = EDITION;
    return number;
}

struct Edition : wrasse::Node {
    Input<probe::Token> in{this, "in", "Tokens", wrasse::optional};
    Output<probe::Token> out{this, "out", "The edition's number, for each"};

    void start() override { metric("edition", edition()); }
    void process() override { out.send({static_cast<std::uint64_t>(edition())}); }
};
WRASSE_NODE(Edition, "probe.edition");
