/// What is wrong with a graph, and where.
#pragma once

#include <fmt/core.h>

#include <compare>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse {

struct Place {
    std::string file;  ///< Or an argument, such as "--set a.b=c"
    int line = 0;      ///< From 1; 0 for the file as a whole
    int column = 0;

    auto operator<=>(const Place&) const = default;
};

struct Fault {
    Place place;
    std::string cause;

    /// "file:line:column: cause", as compilers write and editors follow.
    std::string text() const;
    auto operator<=>(const Fault&) const = default;
};

/// Its what() lists every fault, one to a line, in the order of their places.
struct WrongGraph : std::runtime_error {
    explicit WrongGraph(const std::set<Fault>& found);
    std::set<Fault> faults;
};

/// Collects faults so that the user sees them all at once.
class Faults {
public:
    template <class... Arguments>
    void add(const Place& place, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
        add({place, fmt::format(cause, std::forward<Arguments>(arguments)...)});
    }
    void throw_if_any() const;

private:
    /// Throws WrongGraph once there are more than anyone would read.
    void add(Fault fault);

    std::set<Fault> faults_;
};

/// The end of a message about an unknown name: "; did you mean 'x'?", or the choices if none is near, or nothing.
std::string suggestion(std::string_view unknown, const std::vector<std::string>& valid);

}  // namespace wrasse
