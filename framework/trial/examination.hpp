/// Puts one node type through its trials. The plugin is never loaded in the caller's process.
#pragma once

#include "trial/child.hpp"

#include <ctime>

namespace wrasse::trial {

struct Candidate;

/// Told each trial's name and findings.
using Report = std::function<void(const char* trial, const std::vector<Finding>& findings)>;

class Examination {
public:
    /// Makes the first trials. `settings` are as typed after --set; each is for the nodes that have such a parameter.
    /// Throws WrongCall if one does not fit.
    Examination(const std::filesystem::path& place, std::string type, std::vector<std::string> settings,
                Confinement confinement);

    const std::string& type() const { return type_; }
    /// Whether the node has the parameter that `setting` names. True if the node cannot be loaded to find out.
    bool takes(const std::string& setting) const;
    /// Makes the other trials, and reports them all.
    void conclude(const Report& report) const;

private:
    /// How far the node may be taken.
    enum class Reach { nowhere, loading, running };

    Outcome attempt(const std::function<void(Candidate&)>& trial) const;
    /// Returns the options that are still needed, if any.
    std::string apply_settings(Candidate& candidate) const;
    void configure(Candidate& candidate) const;
    std::vector<Finding> extreme_input() const;
    std::vector<Finding> repeatability() const;

    std::filesystem::path place_;
    std::filesystem::path folder_ = std::filesystem::current_path();
    std::string type_;
    std::vector<std::string> settings_;
    Confinement confinement_;
    Reach reach_ = Reach::nowhere;
    Outcome declarations_, restarts_, first_run_;
    std::time_t first_run_ended_ = 0;
};

}  // namespace wrasse::trial
