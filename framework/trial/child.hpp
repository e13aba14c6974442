/// Runs a trial in a process of its own, so that a crash or a hang is one more finding.
#pragma once

#include <wrasse/message.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace wrasse::trial {

/// In rising order of weight. `untried` says why a trial, or the rest of it, could not be made.
enum class Verdict : char { note, untried, warning, fault };

struct Finding {
    Verdict verdict;
    std::string text;
    std::string advice{};
};

/// The child's side. Each call is on disk when it returns, and shows that the child is alive.
class Logbook {
public:
    explicit Logbook(int file) : file_{file} {}

    /// `circumstance` completes a sentence such as "it crashed in process(), ...".
    void begin_case(const std::string& circumstance) const { write('c', circumstance); }
    /// `place` is such as "process()".
    void enter(const std::string& place) const { write('p', place); }
    void add(const Finding& finding) const;
    /// For the parent to use.
    void result(const std::string& text) const { write('r', text); }
    void close() const { write('e', ""); }

private:
    void write(char kind, const std::string& text) const;

    int file_;
};

struct Confinement {
    Time patience;         ///< For each call into the plugin
    bool network = false;  ///< Without it no socket opens, so that nothing made up can reach a vehicle
};

struct Outcome {
    enum End { returned, crashed, cut_short };

    std::vector<Finding> findings;
    std::vector<std::string> results;
    std::size_t cases = 0;  ///< That were begun
    End end = returned;
};

/// The child works in an empty folder that goes with it. The caller must have one thread.
Outcome run_apart(const Confinement& confinement, const std::function<void(const Logbook&)>& trial);

}  // namespace wrasse::trial
