#include <wrasse/test.hpp>

#include <cmath>
#include <cstdio>
#include <exception>
#include <vector>

namespace wrasse::test {
namespace {

struct Test {
    const char* name;
    void (*body)();
};

/// No std::exception, so that a test's own catch does not swallow it.
struct Unmet {};

std::vector<Test>& tests() {
    static std::vector<Test> added;
    return added;
}

bool passes(const Test& test) {
    try {
        test.body();
        return true;
    } catch (const Unmet&) {
        return false;
    } catch (const std::exception& error) {
        std::printf("%s threw: %s\n", test.name, error.what());
        return false;
    }
}

}  // namespace

bool add(const char* name, void (*body)()) {
    tests().push_back({name, body});
    return true;
}

void expect(bool holds, const char* spelling, const char* file, int line) {
    if (holds) return;
    std::printf("%s:%d: expected %s\n", file, line, spelling);
    throw Unmet{};
}

void expect_near(double actual, double wanted, double tolerance, const char* spelling, const char* file, int line) {
    if (std::abs(actual - wanted) <= tolerance) return;
    std::printf("%s:%d: %.15g is not within %g of %.15g, in %s\n", file, line, actual, tolerance, wanted, spelling);
    throw Unmet{};
}

}  // namespace wrasse::test

int main() {
    using namespace wrasse::test;
    std::size_t passed = 0;
    for (const Test& test : tests()) {
        const bool ok = passes(test);
        passed += ok ? 1 : 0;
        std::printf("%s %s\n", ok ? "ok    " : "FAILED", test.name);
        std::fflush(stdout);
    }
    std::printf("%zu of %zu tests passed\n", passed, tests().size());
    return passed > 0 && passed == tests().size() ? 0 : 1;
}
