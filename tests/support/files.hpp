/// The files that tests and benchmarks read and write.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace wrasse::testing {

/// The folder of real footage: WRASSE_TEST_DATA, or shared/data beside the checkout.
std::filesystem::path data_folder();
std::filesystem::path source_folder();
std::filesystem::path build_folder();

std::string read_file(const std::filesystem::path& file);
/// Makes the folders above `file` too.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// An empty folder that goes when this object does.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace wrasse::testing

/// Begins a test that reads real footage. Without the footage it is skipped, except in CI, where it fails.
#define WRASSE_NEEDS_DATA()                                                                       \
    if (!std::filesystem::exists(::wrasse::testing::data_folder())) {                             \
        ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs " << ::wrasse::testing::data_folder(); \
        GTEST_SKIP() << "set WRASSE_TEST_DATA to the folder of real footage";                     \
    }                                                                                             \
    static_assert(true)
