/// Enough of a test framework for a plugin that has none. Link Wrasse::test, which brings main().
///
///     WRASSE_TEST(halves_the_speed) {
///         wrasse::Harness node{"mine.half"};
///         WRASSE_EXPECT_NEAR(node.feed("speed", wrasse::Speed{1}).last<wrasse::Speed>("speed").v, 0.5, 1e-9);
///     }
#pragma once

namespace wrasse::test {

bool add(const char* name, void (*body)());
void expect(bool holds, const char* spelling, const char* file, int line);
void expect_near(double actual, double wanted, double tolerance, const char* spelling, const char* file, int line);

}  // namespace wrasse::test

/// A test fails at its first unmet expectation, or if it throws.
#define WRASSE_TEST(name)                                                                  \
    static void name();                                                                    \
    [[maybe_unused]] static const bool name##_is_added = ::wrasse::test::add(#name, name); \
    static void name()

#define WRASSE_EXPECT(...) ::wrasse::test::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
/// Takes the actual value, the wanted value and the tolerance.
#define WRASSE_EXPECT_NEAR(...) ::wrasse::test::expect_near(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
