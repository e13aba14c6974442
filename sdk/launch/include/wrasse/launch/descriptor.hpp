#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace wrasse::launch {

/// Passes on a system call's result, or throws std::system_error beginning with `failure`.
template <class Result>
Result checked(Result result, const char* failure) {
    if (result < 0) throw std::system_error{errno, std::generic_category(), failure};
    return result;
}

/// Owns an open file.
class Descriptor {
public:
    explicit Descriptor(int number) : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    int number() const { return number_; }

private:
    int number_;
};

}  // namespace wrasse::launch
