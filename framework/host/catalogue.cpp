#include "host/catalogue.hpp"

#include "host/symbols.hpp"

#include <fmt/core.h>

#include <set>
#include <stdexcept>

namespace wrasse {
namespace {

namespace fs = std::filesystem;

/// A node's symbol is this, the interface's version, a dot and the type's name.
constexpr std::string_view symbol_stem = "wrasse_node_v";

void add_plugins(const fs::path& folder, std::set<fs::path>& files) {
    for (const fs::path& file : fs::directory_iterator{folder}) {
        if (file.extension() == ".so") files.insert(fs::weakly_canonical(file));
    }
}

}  // namespace

Catalogue::Catalogue(const std::vector<fs::path>& places) {
    std::set<fs::path> files;
    for (const fs::path& place : places) {
        try {
            if (!fs::is_directory(place)) {
                files.insert(fs::canonical(place));
                continue;
            }
            add_plugins(place, files);
            if (fs::is_directory(place / "lib/wrasse")) add_plugins(place / "lib/wrasse", files);
        } catch (const fs::filesystem_error& error) {
            problems_.push_back(
                fmt::format("cannot look for plugins in {}: {}", place.string(), error.code().message()));
        }
    }
    for (const fs::path& file : files) {
        try {
            index(file);
        } catch (const std::runtime_error& error) {
            problems_.push_back(fmt::format("{} is not a plugin: {}", file.string(), error.what()));
        }
    }
}

void Catalogue::index(const fs::path& file) {
    if (!fs::is_regular_file(file)) throw std::runtime_error{"it is not a file"};
    bool has_nodes = false;
    std::string wrong_version;
    for (const std::string& symbol : exported_symbols(file)) {
        const std::size_t dot = symbol.find('.');
        if (!symbol.starts_with(symbol_stem) || dot == std::string::npos) continue;
        has_nodes = true;
        const std::string type = symbol.substr(dot + 1);
        Offer& offer = offers_[type];
        if (!symbol.starts_with(WRASSE_NODE_SYMBOL_PREFIX)) {
            wrong_version = fmt::format(
                "{} was built for version {} of the plugin interface, and this Wrasse has version {}; rebuild it with "
                "this SDK",
                file.string(), symbol.substr(symbol_stem.size(), dot - symbol_stem.size()), WRASSE_ABI_VERSION);
            if (offer.file.empty()) offer.obstacle = wrong_version;
        } else if (offer.file.empty()) {
            offer = {file, ""};
        } else {
            offer.obstacle = fmt::format("the node type '{}' is in both {} and {}; remove or rename one", type,
                                         offer.file.string(), file.string());
            problems_.push_back(offer.obstacle);
        }
    }
    if (!has_nodes) throw std::runtime_error{"it exports no node type"};
    if (!wrong_version.empty()) problems_.push_back(wrong_version);
}

std::vector<std::string> Catalogue::names() const {
    std::vector<std::string> names;
    names.reserve(offers_.size());
    for (const auto& [name, offer] : offers_) names.push_back(name);
    return names;
}

void Catalogue::pin(const NodeType& type) { offers_[type.name].pinned = type; }

NodeType Catalogue::load(const std::string& type) {
    const Offer& offer = offers_.at(type);
    if (offer.pinned) return *offer.pinned;
    if (!offer.obstacle.empty()) throw std::runtime_error{offer.obstacle};
    try {
        std::shared_ptr<const Library>& library = loaded_[offer.file];
        if (!library) library = std::make_shared<Library>(offer.file);
        return {type, &library->describe(type), library};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("cannot load '{}' from {}: {}", type, offer.file.string(), error.what())};
    }
}

}  // namespace wrasse
