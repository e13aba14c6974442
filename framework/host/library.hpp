#pragma once

#include <wrasse/abi.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

namespace boost::dll {
class shared_library;
}

namespace wrasse {

/// A loaded plugin.
class Library {
public:
    /// Throws std::runtime_error with the loader's cause, such as a missing dependency.
    explicit Library(std::filesystem::path file);
    ~Library();

    const std::filesystem::path& file() const { return file_; }
    /// Of the file as it was when it was loaded.
    const std::string& sha256() const { return sha256_; }
    /// Throws std::runtime_error if the plugin cannot describe the type, or describes it wrongly.
    const wrasse_node_type& describe(const std::string& type) const;
    /// Moves the plugin from its file into memory, so that copying a new build over the file cannot crash the run.
    /// Profilers then no longer name its functions. Its code must not be running, unless it has been detached before.
    void detach() const;

private:
    std::filesystem::path file_;
    std::string sha256_;
    /// The loader knows a library by its inode, whose number must not pass to another file once this one is detached.
    std::ifstream inode_{file_};
    std::unique_ptr<boost::dll::shared_library> handle_;
};

/// Keeps its library loaded.
struct NodeType {
    std::string name;
    const wrasse_node_type* declared = nullptr;
    std::shared_ptr<const Library> library;
};

}  // namespace wrasse
