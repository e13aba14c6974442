#include "explore_csv.hpp"

#include "common/replace_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace wrasse::report {

ExploreCsv::ExploreCsv(std::filesystem::path file) : file_(std::move(file)), stream_(file_, std::ios::binary) {
    append("frame,time_s,source,surprise,q,speed,perplexity\n");
}

void ExploreCsv::append(std::string_view text) {
    if (!(stream_ << text << std::flush)) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file_.string());
    }
}

void ExploreCsv::widen(std::size_t topics) {
    std::string names;
    std::string zeros;
    for (std::size_t k = std::exchange(topics_, topics); k < topics; ++k) {
        names += fmt::format(",topic_{}", k);
        zeros += ",0";
    }
    std::ifstream old(file_, std::ios::binary);
    std::string text;
    bool is_quoted = false;
    for (std::string line; std::getline(old, line);) {
        is_quoted ^= std::ranges::count(line, '"') % 2 == 1;  // A file's name may hold a line end.
        text += line + (text.empty() ? names : is_quoted ? "" : zeros) + '\n';
    }
    if (!old.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + file_.string());
    common::replace_file(file_, text);
    stream_ = std::ofstream(file_, std::ios::binary | std::ios::app);
}

void ExploreCsv::add(const Observation& observation) {
    const Array<float>& shares = observation.topics.distribution;
    if (shares.size() > topics_) widen(shares.size());
    std::string row = fmt::format("{},{:.6f},{},{:.6g},{:.6g},{:.6g},{:.6g}", observation.frame.index,
                                  to_seconds(Time{observation.time}), csv_text(observation.frame.source.view()),
                                  observation.surprise.surprise, observation.surprise.q, observation.speed,
                                  observation.topics.perplexity);
    for (std::size_t k = 0; k < topics_; ++k) {
        fmt::format_to(std::back_inserter(row), ",{:.4g}", k < shares.size() ? shares[k] : 0);
    }
    append(row + '\n');
}

}  // namespace wrasse::report
