#include <gmock/gmock.h>
#include <malloc.h>
#include <rapidcheck/gtest.h>
#include <sys/resource.h>
#include <wrasse/mcap/bag_address.hpp>

#include <csignal>
#include <cstring>
#include <fstream>

#include "logs.hpp"
#include "support/files.hpp"

namespace wrasse::mcap {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::read_file;
using ::testing::ThrowsMessage;
using testing::write_file;

struct Extent {
    std::size_t start;
    std::size_t end;
};

std::vector<Extent> chunks_of(const std::string& bytes) {
    std::vector<Extent> chunks;
    for (std::size_t start = 8, length = 0; bytes[start] != '\x0f'; start += 9 + length) {
        std::memcpy(&length, &bytes[start + 1], sizeof length);
        if (bytes[start] == '\x06') chunks.push_back({start, start + 9 + length});
    }
    return chunks;
}

std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

class Mcap : public ::testing::Test {
protected:
    /// The closed file's bytes. `unclosed` gets those before.
    std::string record(const Log& log, std::size_t per_flush) {
        fs::remove(file);
        Writer writer(file, "ros2", "test");
        writer.add_metadata("run", {{"graph", "survey"}, {"seed", "7"}});
        write_log(writer, log, per_flush);
        writer.flush();
        unclosed = read_file(file);
        writer.close();
        writer.sync();
        return read_file(file);
    }

    /// Rewriting a file in place would make ext4 wait for the disk.
    void replace(const std::string& bytes) const {
        fs::remove(file);
        write_file(file, bytes);
    }

    testing::TemporaryFolder folder;
    fs::path file = folder / "dive.mcap";
    std::string unclosed;
};

RC_GTEST_FIXTURE_PROP(Mcap, GivesBackWhatWasWrittenFromAnyMessageOn, (unsigned seed, bool is_closed)) {
    const Log log = random_log(*rc::gen::inRange(0, 80), *rc::gen::inRange(0, 3000), seed);
    record(log, *rc::gen::inRange(1, 20));
    if (!is_closed) replace(unclosed);
    Reader all(file);
    RC_ASSERT(all.metadata("run")->at("graph") == "survey");
    RC_ASSERT((read_log(all) == log));
    RC_ASSERT(all.is_cut_off() == !is_closed);

    const Log wanted = on_topic(log, "/b");
    Reader some(file, is_b);
    std::size_t total = 0;
    for (const Tally& tally : some.tally()) {
        RC_ASSERT(tally.messages == on_topic(log, tally.channel.topic).size());
        total += tally.messages;
    }
    RC_ASSERT(total == log.size());
    for (std::size_t position = 0; position < wanted.size(); ++position) {
        const std::size_t count = *rc::gen::inRange<std::size_t>(0, 12);
        RC_ASSERT(some.skip(count) == std::min(count, wanted.size() - position));
        position += count;
        const auto message = some.next();
        RC_ASSERT(message.has_value() == (position < wanted.size()));
        if (message) RC_ASSERT(message->log_time == wanted[position].time);
    }
}

TEST_F(Mcap, ACutAtAnyByteKeepsEveryWholeChunkWhateverFollowsIt) {
    const Log log = random_log(16, 20);
    const std::string bytes = record(log, 4);
    const std::vector<Extent> chunks = chunks_of(bytes);
    std::mt19937 random(1);
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
        std::string garbage(3000, '\0');
        for (char& byte : garbage) byte = static_cast<char>(random());
        for (const std::string& after : {std::string(), std::string(3000, '\0'), garbage}) {
            if (cut < 8 && !after.empty()) continue;  // Nothing says that it is MCAP
            const std::string left = bytes.substr(0, cut) + after;
            replace(left);
            const auto whole = std::ranges::count_if(
                chunks, [&](Extent chunk) { return left.compare(0, chunk.end, bytes, 0, chunk.end) == 0; });
            Reader reader(file);
            ASSERT_EQ(read_log(reader), first(log, 4 * whole)) << cut;
            ASSERT_TRUE(reader.is_cut_off() || whole == 4) << cut;
            ASSERT_TRUE(!reader.metadata("run") || reader.metadata("run")->at("seed") == "7") << cut;
            Reader some(file, is_b);
            ASSERT_EQ(read_log(some), on_topic(first(log, 4 * whole), "/b")) << cut;
        }
    }
}

TEST_F(Mcap, AFalseNumberAnywhereGivesNoFalseMessageAndTakesLittleMemory) {
    const Log log = random_log(12, 20);
    std::string closed = record(log, 4);
    closed.replace(closed.size() - 12, 4, 4, '\0');  // Without its checksum, a false summary is believed
    const std::size_t before = heap_bytes();
    for (std::size_t place = 8; place + 4 <= closed.size(); ++place) {
        for (const std::uint32_t number : {0U, 1U, 0x3000'0000U, 0xFFFF'FFFFU}) {
            std::string bytes = closed;
            std::memcpy(&bytes[place], &number, sizeof number);
            replace(bytes);
            Reader reader(file);
            reader.tally();
            reader.skip(5);
            do {
                for (const Entry& entry : read_log(reader)) ASSERT_EQ(entry.data, log.at(entry.time - 1000).data);
            } while (reader.pass_damage());
            ASSERT_LT(heap_bytes(), before + 1'000'000) << place;
        }
    }
}

TEST_F(Mcap, ReadingCanGoOnAfterADamagedChunk) {
    const Log log = random_log(20, 200);
    const std::string closed = record(log, 4);
    const Extent chunk = chunks_of(closed).at(2);
    for (auto [bytes, place] : {std::pair(closed, chunk.end - 9), {unclosed, chunk.end - 9}, {closed, chunk.start}}) {
        replace(bytes.replace(place, 9, 9, '\0'));
        Reader reader(file);
        EXPECT_EQ(read_log(reader), first(log, 8));
        EXPECT_TRUE(reader.is_cut_off());
        std::optional<std::uint64_t> lost;
        while ((lost = reader.pass_damage()) == 0) EXPECT_THAT(read_log(reader), IsEmpty());
        EXPECT_EQ(lost, 4);
        EXPECT_EQ(read_log(reader), Log(log.begin() + 12, log.end()));
    }
}

TEST_F(Mcap, FindsALateMessageWithoutReadingThoseBefore) {
    const auto bytes_read = [] {
        std::string name;
        std::size_t count = 0;
        std::ifstream("/proc/self/io") >> name >> count;
        return count;
    };
    const Log log = random_log(400, 40'000);
    for (const std::string& bytes : {record(log, 20), unclosed}) {
        replace(bytes);
        const std::size_t before = bytes_read();
        Reader reader(file);
        reader.skip(390);
        EXPECT_EQ(reader.next()->log_time, log[390].time);
        EXPECT_LT(bytes_read() - before, bytes.size() / 8);
    }
}

TEST_F(Mcap, AFullDiskEndsTheWritingAndKeepsWhatWasFlushed) {
    const Log log = random_log(12, 40);
    const std::size_t size = record(log, 3).size();
    std::signal(SIGXFSZ, SIG_IGN);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    for (rlimit limit{100, usual.rlim_max}; limit.rlim_cur < size - 200; limit.rlim_cur += 7) {
        fs::remove(file);
        Writer writer(file, "ros2", "test");
        std::size_t flushed = 0;
        std::string fault;
        setrlimit(RLIMIT_FSIZE, &limit);
        try {
            write_log(writer, log, 3, [&](std::size_t count) { flushed = count; });
            writer.close();
        } catch (const std::runtime_error& error) {
            fault = error.what();
        }
        setrlimit(RLIMIT_FSIZE, &usual);
        ASSERT_THAT(fault, HasSubstr("dive.mcap: File too large"));
        ASSERT_THROW(writer.flush(), std::runtime_error);
        ASSERT_EQ(read_log(file), first(log, flushed));
        ASSERT_TRUE(read_file(file).ends_with("\x89MCAP0\r\n"));
    }
}

TEST_F(Mcap, MemoryDoesNotGrowWithTheDive) {
    const Log log = random_log(20'000, 4);
    Writer writer(file, "ros2", "test");
    std::size_t early = 0;
    write_log(writer, log, 1, [&](std::size_t count) { early = count == 100 ? heap_bytes() : early; });
    writer.close();
    Reader reader(file);
    EXPECT_EQ(reader.skip(log.size() + 1), log.size());
    EXPECT_LT(heap_bytes(), early + 500'000);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Mcap, RefusesWhatItCannotDoByName) {
    write_file(file, "the only copy");
    EXPECT_THAT([&] { Writer(file, "ros2", "test"); }, ThrowsMessage<std::runtime_error>(HasSubstr("File exists")));
    EXPECT_EQ(read_file(file), "the only copy");
    EXPECT_THAT([&] { Reader{file}; }, ThrowsMessage<std::runtime_error>(HasSubstr("dive.mcap: it is not an MCAP")));

    std::string bytes = record(random_log(3, 10), 3);
    const std::size_t name = bytes.find("zstd");
    replace(bytes.replace(name, 4, "lzma").replace(name + 12, 4, "data"));
    EXPECT_THAT([&] { read_log(file); }, ThrowsMessage<std::runtime_error>(HasSubstr("'lzma'")));
}

TEST_F(Mcap, AnAddressTellsATopicFromAPathAndABagFromAFolderOfImages) {
    for (const char* name : {"a#1.bag", "run/dive.mcap", "run/report.html", "split/s_10.mcap", "split/s_9.mcap",
                             "split/labels.csv", "stills/1.png", "stills/imu.bag"}) {
        write_file(folder / name, "");
    }
    EXPECT_EQ(BagAddress(folder / "a#1.bag").topic, "");
    EXPECT_EQ(BagAddress(folder / "a#1.bag#cam/left").topic, "/cam/left");
    EXPECT_THAT(BagAddress(folder / "a#1.bag#/cam/left").files(), ElementsAre(folder / "a#1.bag"));
    EXPECT_THAT(BagAddress(folder / "run/#/below/image").files(), ElementsAre(folder / "run/dive.mcap"));
    EXPECT_THAT(BagAddress(folder / "split").files(),
                ElementsAre(folder / "split/s_9.mcap", folder / "split/s_10.mcap"));
    EXPECT_THAT(BagAddress(folder / "stills").files(), IsEmpty());
}

}  // namespace
}  // namespace wrasse::mcap
