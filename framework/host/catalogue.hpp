#pragma once

#include "host/library.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wrasse {

/// The node types on offer. Making one reads the plugins' symbol tables; a plugin is loaded only when asked for.
class Catalogue {
public:
    /// Each place is a plugin, a folder whose `.so` files are, or a build folder that has them in lib/wrasse.
    explicit Catalogue(const std::vector<std::filesystem::path>& places);

    /// Sorted.
    std::vector<std::string> names() const;
    bool offers(const std::string& type) const { return offers_.contains(type); }
    /// Throws std::runtime_error, naming the file and the cause, if a type on offer cannot be used.
    NodeType load(const std::string& type);
    /// From now on load() gives this build of the type, whatever the places offer.
    void pin(const NodeType& type);
    /// What is wrong that shows without loading anything, each naming its file.
    const std::vector<std::string>& problems() const { return problems_; }

private:
    struct Offer {
        std::filesystem::path file;  ///< Empty if no plugin has the type for this version of the interface
        std::string obstacle;        ///< Why it cannot be used, if it cannot
        std::optional<NodeType> pinned{};
    };

    void index(const std::filesystem::path& file);

    std::map<std::string, Offer> offers_;
    std::map<std::filesystem::path, std::shared_ptr<const Library>> loaded_;
    std::vector<std::string> problems_;
};

}  // namespace wrasse
