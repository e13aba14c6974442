#pragma once

#include "page.hpp"
#include "survey_log.hpp"

#include <map>

namespace wrasse::report {

/// All that reached the report. Any part may be empty.
struct Survey {
    Contents contents;
    SurveyLog log;
    Trajectory trajectory;
};

/// Those of Table II that could be measured.
std::map<std::string, double> survey_metrics(const Survey& survey);

/// Table II and Figs. 7, 9, 10 and 11 of Manderson et al. (IROS 2018), and why any of them is missing.
std::vector<Section> survey_sections(const Survey& survey);

}  // namespace wrasse::report
