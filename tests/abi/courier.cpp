/// Built once for each toolchain, as the plugin BUILD. It uses all that could leak a C++ type across the boundary.
#include <wrasse/cdr.hpp>
#include <wrasse/node.hpp>

#include <numeric>

namespace {

using namespace wrasse;

struct Parcel {
    Text route{};
    std::uint32_t hops = 0;
    Array<double> weights{};
};
WRASSE_MESSAGE(Parcel, "abi_msgs/Parcel", "What each courier adds to", route, hops, weights);

struct Depot : Source {
    Output<Parcel> out{this, "out", "Four parcels, a second apart"};

    int sent = 0;

    void produce() override {
        out.send({"depot", 0, {1, 2}}, sent * 1s);
        if (++sent == 4) finish();
    }
};
WRASSE_NODE(Depot, BUILD ".depot", "Sends parcels");

struct Courier : Node {
    Input<Parcel> in{this, "in", "Parcels"};
    Output<Parcel> out{this, "out", "With a longer route and more weights"};
    Param<std::vector<double>> extra{this, "extra", {}, "Weights to add"};
    Param<std::string> refusal{this, "refusal", "", "A cause to fail with"};

    Parcel last;

    void process() override {
        if (!refusal->empty()) throw std::runtime_error{*refusal};
        std::vector<double> weights{in->weights.begin(), in->weights.end()};
        weights.insert(weights.end(), extra->begin(), extra->end());
        last = {std::string{in->route.view()} + ">" BUILD, in->hops + 1, weights};
        out.send(cdr::decode<Parcel>(cdr::encode(last)));
    }
    Bytes save() const override { return cdr::encode(last); }
    void restore(std::span<const std::byte> state) override { last = cdr::decode<Parcel>(state); }
    void stop() override {
        metric(std::string{last.route.view()}, std::accumulate(last.weights.begin(), last.weights.end(), 0.0));
        metric("hops", last.hops);
        metric("vector_bytes", sizeof(std::vector<int>));
#ifdef __clang__
        metric("clang", 1);
#endif
    }
};
WRASSE_NODE(Courier, BUILD ".courier", "Adds to parcels");

}  // namespace
