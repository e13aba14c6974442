#include "trial/trials.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <malloc.h>

#include <algorithm>
#include <thread>

namespace wrasse::trial {
namespace {

using namespace hosting;
using namespace std::chrono_literals;

constexpr std::ptrdiff_t least_leak = 16 << 10;

/// What the process holds.
struct Holdings {
    static std::ptrdiff_t entries(const char* folder) {
        return std::distance(std::filesystem::directory_iterator{folder}, {});
    }

    std::ptrdiff_t files = entries("/proc/self/fd");
    std::ptrdiff_t threads = entries("/proc/self/task");
    std::ptrdiff_t bytes = static_cast<std::ptrdiff_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
};

std::vector<Sent> whole_run(const Candidate& candidate, bool& keeps_real_time) {
    Session session{candidate};
    session.start();
    session.rounds(long_run);
    session.stop();
    keeps_real_time |= session.keeps_real_time();
    return session.take_sent();
}

/// The name of the output on which two runs first differ, if they do.
const char* first_difference(const Candidate& candidate, const std::vector<Sent>& one, const std::vector<Sent>& other) {
    const auto [in_one, in_other] = std::ranges::mismatch(one, other);
    if (in_one == one.end() && in_other == other.end()) return nullptr;
    return candidate.declared().outputs[(in_one == one.end() ? in_other : in_one)->output].name;
}

void review_message(const wrasse_type& type, const Logbook& logbook) {
    const std::string_view name = type.name;
    if (std::ranges::count(name, '/') != 1 || name.front() == '/' || name.back() == '/' ||
        name.find(' ') != name.npos) {
        logbook.add({Verdict::warning, fmt::format("'{}' is no name for a message", name),
                     "Spell it package/Name, as recordings and ROS 2 need."});
    }
    for (const wrasse_field& field : std::span{type.fields, type.field_count}) {
        if (field.kind == WRASSE_STRUCT) review_message(*field.type, logbook);
    }
}

void try_damaged_state(const Candidate& candidate, const Position& handover, std::span<const std::byte> state) {
    for (const std::size_t kept : {std::size_t{1}, state.size() / 2, state.size() - 1}) {
        candidate.logbook.begin_case("given a state that is cut off");
        try {
            Session session{candidate};
            session.succeed(handover, std::vector(state.begin(), state.begin() + kept));
            session.round();
        } catch (const Refusal&) {
            continue;  // As it should.
        }
    }
}

bool asks_to_stay(void* library) {
    const link_map* map = nullptr;
    dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    for (const auto* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_FLAGS_1) return (entry->d_un.d_val & DF_1_NODELETE) != 0;
    }
    return false;
}

}  // namespace

void review_declarations(const Candidate& candidate) {
    const wrasse_node_type& declared = candidate.declared();
    const auto warn_if = [&](bool wrong, const std::string& text, const char* advice) {
        if (wrong) candidate.logbook.add({Verdict::warning, text, advice});
    };
    const auto review = [&](auto members) {
        for (const auto& member : members) {
            warn_if(*member.doc == '\0', fmt::format("'{}' has no description", member.name),
                    "Say what it is, and its unit.");
        }
    };
    warn_if(candidate.type.name.find('.') == std::string::npos, "its type has no dot",
            "Name it PLUGIN.NODE, so that it clashes with nobody else's.");
    warn_if(*declared.doc == '\0', "it has no description", "Give WRASSE_NODE a third argument, for `wrasse nodes`.");
    review(inputs(declared));
    review(outputs(declared));
    review(params(declared));
    for (const wrasse_input& input : inputs(declared)) {
        review_message(*input.type, candidate.logbook);
        warn_if(input.kind == WRASSE_LATEST && input.max_age <= 0,
                fmt::format("'{}' is stale as soon as it arrives", input.name),
                "Give it an age above zero, such as 200ms.");
    }
    for (const wrasse_output& output : outputs(declared)) review_message(*output.type, candidate.logbook);
}

void try_checking(const Candidate& candidate) {
    const Holdings before;
    const Session session{candidate};
    if (const Holdings after; after.files > before.files || after.threads > before.threads) {
        throw Breach{fmt::format("it {} before it starts",
                                 after.files > before.files ? "opens a file or a device" : "runs a thread"),
                     "Move that to start(): the constructor and check() also run when a node is only described."};
    }
}

void try_restarting(const Candidate& candidate) {
    candidate.logbook.begin_case("when stopped straight after its start");
    {
        Session session{candidate};
        session.start();
        session.stop();
    }
    std::vector<Holdings> held;
    held.reserve(4);
    for (int life = 1; life <= 4; ++life) {
        candidate.logbook.begin_case("given ordinary input");
        {
            Session session{candidate};
            session.start();
            session.rounds(4);
            session.stop();
            if (life == 1 && !session.was_called()) {
                candidate.logbook.add(
                    {Verdict::warning, "nothing ever calls it",
                     "A Latest input causes no event: use an Input, or call set_timer() in start()."});
            }
        }
        // A thread that is on its way out gets a moment.
        for (int waits = 0; waits < 10 && life > 1 && Holdings{}.threads > held.back().threads; ++waits)
            std::this_thread::sleep_for(20ms);
        held.emplace_back();
    }
    // A pool or a cache grows once; a leak grows with each life.
    const auto leaks = [&](std::ptrdiff_t Holdings::* kind, std::ptrdiff_t least) {
        return std::ranges::adjacent_find(held, [&](auto a, auto b) { return b - a < least; }, kind) == held.end();
    };
    const auto fault_if = [&](bool wrong, const std::string& what, const char* advice) {
        if (wrong)
            candidate.logbook.add({Verdict::fault, fmt::format("each start and stop leaves {} behind", what), advice});
    };
    fault_if(leaks(&Holdings::files, 1), "an open file", "Close it in stop().");
    fault_if(leaks(&Holdings::threads, 1), "a thread", "Join it in stop(), as a std::jthread member does.");
    fault_if(leaks(&Holdings::bytes, least_leak), fmt::format("{} kB of memory", (held[3].bytes - held[2].bytes) >> 10),
             "Keep memory in members that free it, such as std::vector.");
}

void try_repeating(Candidate candidate, int edition) {
    // With this, the C library fills the memory that it hands out, so reading it unwritten gives another answer.
    mallopt(M_PERTURB, 1 + edition * 0x40);
    candidate.threads = 1 + edition;
    candidate.logbook.begin_case("given ordinary input");
    bool keeps_real_time = false;
    const std::vector<Sent> sent = whole_run(candidate, keeps_real_time);
    const std::vector<Sent> again = edition == 0 && !keeps_real_time ? whole_run(candidate, keeps_real_time) : sent;
    if (keeps_real_time) {
        candidate.logbook.add({Verdict::untried, "it waits for the world outside"});
    } else if (const char* output = first_difference(candidate, sent, again)) {
        candidate.logbook.add(
            {Verdict::fault, fmt::format("a second node, given the same input, sent something else on '{}'", output),
             "Keep state in members, not in statics, and take chance from seed() and time from now()."});
    } else if (sent.empty() && candidate.declared().output_count > 0) {
        candidate.logbook.add({Verdict::note, fmt::format("it sent nothing in {} rounds of made-up input", long_run)});
    }
    for (const Sent& each : sent) {
        candidate.logbook.result(
            fmt::format("{} {} {}", candidate.declared().outputs[each.output].name, each.round, each.digest));
    }
}

void try_saving(const Candidate& candidate) {
    candidate.logbook.begin_case("given ordinary input");
    Session first{candidate};
    first.start();
    first.rounds(long_run);
    const std::vector<std::byte> state = first.save();
    first.take_sent();
    const Position handover = first.position();
    first.rounds(long_run / 2);
    const std::vector<Sent> expected = first.take_sent();
    first.stop();

    candidate.logbook.begin_case("given the state that it saved");
    Session second{candidate};
    second.succeed(handover, state);
    second.rounds(long_run / 2);
    const char* output = first_difference(candidate, expected, second.take_sent());
    second.stop();
    if (output != nullptr && !first.keeps_real_time() && !second.keeps_real_time()) {
        if (!state.empty()) {
            candidate.logbook.add(
                {Verdict::fault, fmt::format("once restored, it sent something else on '{}'", output),
                 "save() and restore() must carry every member that changes, random generators too."});
        } else {
            candidate.logbook.add({Verdict::note, "it has state and saves none, so a successor would start afresh"});
        }
    }
    if (state.size() > 1) try_damaged_state(candidate, handover, state);
}

void try_unloading(Candidate candidate, bool runs) {
    if (runs) {
        candidate.logbook.begin_case("given ordinary input");
        Session session{candidate};
        session.start();
        try {
            session.rounds(2);
        } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): other trials report it.
        }
    }
    const std::filesystem::path file = candidate.type.library->file();
    candidate.logbook.begin_case("perhaps because a thread or a callback outlives its node");
    candidate.logbook.enter("its unloading");
    candidate.type = {};
    std::this_thread::sleep_for(50ms);
    void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (library != nullptr && asks_to_stay(library)) {
        candidate.logbook.add({Verdict::warning, "it is linked with -z nodelete, so it never unloads",
                               "Keep that only for a library whose threads outlive every node."});
    } else if (library != nullptr) {
        throw Breach{"the library stays loaded, so a rebuilt one would still run the old code",
                     "Build it with wrasse_add_plugin(), which hides its symbols, and keep no thread_local that has a "
                     "destructor."};
    }
}

}  // namespace wrasse::trial
