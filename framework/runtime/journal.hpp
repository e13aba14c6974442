#pragma once

#include "runtime/options.hpp"

#include <chrono>
#include <map>
#include <mutex>
#include <vector>

namespace wrasse {

/// Passes notices to the user and keeps them for run.json. A talkative node is thinned out; errors always pass, and
/// events are kept even if they do not.
class Journal {
public:
    explicit Journal(std::function<void(const Notice&)> listener) : listener_{std::move(listener)} {}

    /// A vital notice passes and is kept, as an error is.
    void add(Notice notice, bool is_vital = false);
    std::vector<Notice> notices() const;
    /// The listener is not called again.
    void close();

private:
    struct Speaker {
        std::size_t passed = 0;
        std::size_t withheld = 0;
        std::chrono::steady_clock::time_point last;
    };

    bool passes(Notice& notice);

    mutable std::mutex mutex_;
    std::function<void(const Notice&)> listener_;
    std::map<std::string, Speaker> speakers_;
    std::vector<Notice> notices_;
    std::size_t events_ = 0;
    std::size_t others_ = 0;
};

}  // namespace wrasse
