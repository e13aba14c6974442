#pragma once

#include "host/catalogue.hpp"
#include "runtime/run.hpp"

#include <wrasse/messages/parcel.hpp>

#include <atomic>

namespace wrasse::network {

/// The network itself, which the nodes dds.link_out and dds.link_in provide. They run outside the graph, each on the
/// one thread that calls it.
class Carrier final : hosting::Surroundings {
public:
    /// Throws std::runtime_error or WrongGraph if the plugin is missing or the network cannot be opened.
    Carrier(Run& run, Catalogue& catalogue, const std::string& host, const std::vector<std::string>& outgoing,
            const std::vector<std::string>& incoming);
    ~Carrier();

    /// Both throw std::runtime_error with the plugin's cause.
    void send(const Parcel& parcel);
    /// Waits for a short while.
    std::vector<Parcel> receive();
    /// Makes receive() return.
    void close() { is_closed_ = true; }

private:
    Time now() const override { return run_.wall(); }
    bool stopping() const override { return is_closed_; }
    std::string run_record() const override { return "{}"; }
    void expect_end(Time /*time*/) override {}
    void log(wrasse_log_level level, std::string_view text) override;
    void metric(std::string_view /*name*/, double /*value*/) override {}

    std::unique_ptr<Performer> start(const GraphNode& node);

    Run& run_;
    std::atomic<bool> is_closed_ = false;
    Graph ends_;
    std::unique_ptr<Performer> in_;
    std::unique_ptr<Performer> out_;
};

}  // namespace wrasse::network
