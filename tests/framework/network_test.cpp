#include "network/chronology.hpp"
#include "rig.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <random>

namespace wrasse::testing {
namespace {

using namespace std::chrono_literals;
using network::Chronology;
using network::Envelope;
using ::testing::HasSubstr;

struct Computer {
    std::uint64_t incarnation;
    Time offset;
    double drift = 0;
    Chronology chronology{incarnation};

    Time clock(Time truth) const { return truth + offset + from_seconds(to_seconds(truth) * drift); }
    Envelope post(Time time) const { return {incarnation, 0, time.count(), chronology.origin_of(time)}; }
};

/// Three computers whose clocks start and run as they like, and whose heartbeats are delayed and lost.
class Hosts {
public:
    Hosts(std::uint64_t seed, Time max_delay) : random_{seed}, max_delay_{max_delay} {
        for (const std::uint64_t incarnation : {1, 2, 3}) {
            computers.push_back({incarnation, up_to(10h), std::uniform_real_distribution{-2e-4, 2e-4}(random_)});
        }
    }

    Time up_to(Time limit) { return Time{random_() % limit.count()}; }

    void pass(Time duration, double loss) {
        for (const Time end = now + duration; now < end; now += 1ms) {
            for (Computer& from : computers) {
                for (Computer& to : computers) {
                    auto& line = lines_[{from.incarnation, to.incarnation}];
                    if (&from != &to && now % 100ms == Time{} && !std::bernoulli_distribution{loss}(random_))
                        line.emplace_back(now + up_to(max_delay_), from.chronology.heartbeat(from.clock(now)));
                    for (; !line.empty() && line.front().first <= now; line.pop_front())
                        to.chronology.hear(line.front().second, to.clock(now));
                }
            }
        }
    }

    /// The time that `to` gives to what `from` sends with `time`.
    Time carry(int from, int to, Time time) {
        return computers[to].chronology.time_of(computers[from].post(time), computers[to].clock(now)).value();
    }

    std::vector<Computer> computers;
    Time now{};

private:
    std::mt19937_64 random_;
    Time max_delay_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::deque<std::pair<Time, network::Heartbeat>>> lines_;
};

TEST(Chronology, GivesNoTimeUntilAHeartbeatHasComeBack) {
    Computer a{1, 5s};
    Computer b{2, 1h};
    b.chronology.hear(a.chronology.heartbeat(5s), 1h);
    EXPECT_FALSE(b.chronology.time_of(a.post(5s), 1h));
    a.chronology.hear(b.chronology.heartbeat(1h), 5s);
    EXPECT_EQ(a.chronology.time_of(b.post(1h - 1s), 5s), 4s - 500us) << "older by what a second can drift";
    a.chronology.forget(2);
    EXPECT_FALSE(a.chronology.time_of(b.post(1h), 5s));
}

TEST(Chronology, NeverMakesAnObservationYoungerNorMuchOlder) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const Time max_delay = seed % 2 == 0 ? 2ms : 300ms;
        Hosts hosts{seed, max_delay};
        hosts.pass(2s, 0.1);
        for (int step = 0; step < 20; ++step) {
            const bool is_parted = step >= 10 && step < 15;
            hosts.pass(hosts.up_to(1s), is_parted ? 1 : 0.1);
            const Time age = hosts.up_to(step % 2 == 0 ? 100ms : 100s);
            const Time seen = hosts.computers[0].clock(hosts.now - age);
            const Time truth = hosts.computers[2].clock(hosts.now - age);
            const Time time = step % 3 == 0 ? hosts.carry(1, 2, hosts.carry(0, 1, seen)) : hosts.carry(0, 2, seen);
            ASSERT_LE(time, truth) << "seed " << seed << ", step " << step;
            ASSERT_GE(time, truth - 2 * max_delay - age / 400 - 20ms) << "seed " << seed << ", step " << step;
        }
    }
}

TEST(Chronology, GivesAnObservationOneTimeHoweverItTravels) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Hosts hosts{seed, 50ms};
        hosts.pass(2s, 0.1);
        for (int step = 0; step < 10; ++step) {
            const Time seen = hosts.computers[0].clock(hosts.now);
            const Time on_b = hosts.carry(0, 1, seen);
            const Time on_c = step % 2 == 0 ? hosts.carry(0, 2, seen) : hosts.carry(1, 2, on_b);
            hosts.pass(300ms, 0.1);
            EXPECT_EQ(hosts.carry(1, 0, on_b), seen);
            EXPECT_EQ(hosts.carry(0, 1, seen), on_b);
            EXPECT_EQ(hosts.carry(0, 2, seen), on_c);
            EXPECT_EQ(hosts.carry(1, 2, on_b), on_c);
            EXPECT_EQ(hosts.carry(2, 0, on_c), seen);
            EXPECT_NE(hosts.carry(0, 1, seen + 1ns), on_b);
        }
    }
}

TEST(Chronology, KeepsTimesMatchedLongAfterItsMemoryIsFull) {
    Hosts hosts{1, 2ms};
    hosts.pass(1s, 0);
    for (Time seen = hosts.computers[0].offset; seen < hosts.computers[0].offset + 40ms; seen += 1us)
        ASSERT_EQ(hosts.carry(1, 0, hosts.carry(0, 1, seen)), seen);
}

TEST(Chronology, RecoversWhenEitherClockHasStoodStill) {
    for (const int sleeper : {0, 1}) {
        Hosts hosts{1, 2ms};
        hosts.pass(1s, 0);
        hosts.pass(5s, 1);
        hosts.computers[sleeper].offset -= 5s;
        hosts.pass(1s, 0);
        const Time error = hosts.carry(0, 1, hosts.computers[0].clock(hosts.now)) - hosts.computers[1].clock(hosts.now);
        EXPECT_LE(error, 0ms);
        EXPECT_GE(error, -20ms);
    }
}

struct HostsInAGraph : ::testing::Test, Rig {
    std::string faults_with(const std::string& keys, const std::string& node = R"("type": "probe.counter")") {
        return faults_of_file(R"({"version": 1, )" + keys + R"(, "nodes": {"n": {)" + node + "}}}");
    }
};

TEST_F(HostsInAGraph, EachFaultIsNamed) {
    const std::string hosts = R"("hosts": {"control": "10.0.0.1", "vision": "vision.local"})";
    EXPECT_EQ(faults_with(hosts + R"(, "network": {"domain": 232, "security": "keys"})"), "");
    for (const std::string wrong : {R"("a b": "10.0.0.1")", R"("a": 1)", R"("a": "")", R"("a": "10.0.0.1,b=10.0.0.2")"})
        EXPECT_THAT(faults_with(R"("hosts": {)" + wrong + '}'), HasSubstr("a host is a name and an address"));
    EXPECT_THAT(faults_with(R"("hosts": ["a"])"), HasSubstr("hosts"));
    EXPECT_THAT(faults_with(hosts + R"(, "network": {"domain": 233})"), HasSubstr("from 0 to 232"));
    EXPECT_THAT(faults_with(hosts + R"(, "network": {"securty": "keys"})"), HasSubstr("did you mean 'security'?"));
    EXPECT_THAT(faults_with(hosts, R"("type": "probe.counter", "host": "vison")"), HasSubstr("did you mean 'vision'?"));
    EXPECT_THAT(faults_with(R"("record": false)", R"("type": "probe.counter", "host": "vision")"),
                HasSubstr(R"(list it in the graph's "hosts")"));
    write_file(folder / "part.json", R"({"version": 1, )" + hosts + R"(, "nodes": {"c": {"type": "probe.counter"}}})");
    EXPECT_THAT(faults_with(hosts, R"("graph": "part.json")"), HasSubstr("only the outermost graph"));
}

}  // namespace
}  // namespace wrasse::testing
