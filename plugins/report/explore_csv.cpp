#include "explore_csv.hpp"

#include <fmt/format.h>

#include <cerrno>

namespace wrasse::report {

ExploreCsv::ExploreCsv(std::filesystem::path file) : file_(std::move(file)), stream_(file_, std::ios::binary) {
    append("");
}

void ExploreCsv::append(std::string_view text) {
    if (!(stream_ << text << std::flush)) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file_.string());
    }
}

void ExploreCsv::write_header(std::size_t topics) {
    topics_ = topics;
    stream_ << "frame,time_s,source,surprise,q,speed,perplexity";
    for (std::size_t k = 0; k < topics; ++k) stream_ << ",topic_" << k;
    append("\n");
}

void ExploreCsv::add(const Observation& observation) {
    const Array<float>& shares = observation.topics.distribution;
    if (!topics_) write_header(shares.size());
    std::string row = fmt::format("{},{:.6f},{},{:.6g},{:.6g},{:.6g},{:.6g}", observation.frame.index,
                                  to_seconds(Time{observation.time}), csv_text(observation.frame.source.view()),
                                  observation.surprise.surprise, observation.surprise.q, observation.speed,
                                  observation.topics.perplexity);
    for (std::size_t k = 0; k < *topics_; ++k) {
        fmt::format_to(std::back_inserter(row), ",{:.4g}", k < shares.size() ? shares[k] : 0);
    }
    append(row + '\n');
}

void ExploreCsv::finish() {
    if (!topics_) write_header(0);
}

}  // namespace wrasse::report
