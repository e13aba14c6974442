#include <fmt/core.h>
#include <gmock/gmock.h>
#include <httplib.h>

#include <csignal>
#include <numeric>

#include "model/model.hpp"
#include "support/browser.hpp"

namespace wrasse::steering {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::Program;
using testing::read_file;
using testing::write_file;
using Words = std::vector<std::string>;

constexpr std::string_view header = "file,frame,yaw,pitch,version\n";

/// One run of `wrasse label`, which is killed when this goes.
class Sitting {
public:
    Sitting(const fs::path& folder, const Words& arguments) : program_(command(arguments), folder) {
        program_.await("Ctrl-C");
        const std::string said = read_file(folder / "said");
        port_ = std::stoi(said.substr(said.rfind(':') + 1));
    }

    int port() const { return port_; }
    std::string address() const { return "http://127.0.0.1:" + std::to_string(port_); }
    httplib::Client client() const { return httplib::Client{address()}; }
    json state() const { return json::parse(client().Get("/state")->body); }
    std::string step() const { return "step=" + state().at("step").get<std::string>(); }
    /// `action` ends in ? or &.
    int post(const std::string& action, const httplib::Headers& headers = {}) const {
        return client().Post(action + step(), headers, "", "text/plain")->status;
    }
    /// Skips through all the frames.
    Words names() const {
        Words seen;
        for (json now = state(); now.contains("frame") && post("/skip?") == 200; now = state()) {
            seen.push_back(now["frame"]["name"]);
        }
        return seen;
    }
    int interrupt() {
        kill(program_.pid(), SIGINT);
        return program_.wait().status;
    }

private:
    static Words command(Words arguments) {
        arguments.insert(arguments.begin(), "label");
        Words words = testing::wrasse_command(arguments);
        words.insert(words.begin(), {"sh", "-c", R"(exec "$@" >said)", "sh"});
        return words;
    }

    Program program_;
    int port_ = 0;
};

class Label : public ::testing::Test {
protected:
    /// Frame n is a flat grey of 5 n.
    void film(const std::string& output, int frames) const {
        const Words command{"ffmpeg",
                            "-v",
                            "error",
                            "-f",
                            "lavfi",
                            "-i",
                            "color=s=64x48,format=gray,geq=5*N",
                            "-frames:v",
                            std::to_string(frames),
                            "-g",
                            "10",
                            output};
        ASSERT_EQ(Program(command, folder.path()).wait().status, 0);
    }
    /// In the folder "dive", each brighter than the one before.
    void images(const Words& names) const {
        film("%d.png", static_cast<int>(names.size()));
        fs::create_directory(folder / "dive");
        for (int n = 0; const std::string& name : names)
            fs::rename(folder / (std::to_string(++n) + ".png"), folder / "dive" / name);
    }
    Sitting sit(const Words& arguments = {"dive"}) const { return {folder.path(), arguments}; }
    std::string rows() const {
        const std::string text = read_file(folder / "labels.csv");
        return text.starts_with(header) ? text.substr(header.size()) : text;
    }
    std::string complaint(Words arguments, int status) const {
        arguments.insert(arguments.begin(), "label");
        const testing::Exit exit = testing::run_wrasse(arguments, folder.path());
        EXPECT_EQ(exit.status, status);
        return exit.err;
    }

    testing::TemporaryFolder folder;
};

TEST_F(Label, ABagsTopicIsLabelledAsAVideoIs) {
    WRASSE_NEEDS_DATA();
    fs::create_directory(folder / "bag");
    fs::copy(testing::data_folder() / "bags/tiny.mcap", folder / "bag");
    EXPECT_THAT(complaint({"bag"}, 1), HasSubstr("/dvs1/image_raw (3 frames)"));
    {
        const Sitting sitting = sit({"bag/#/dvs/image_raw", "--stride", "1"});
        EXPECT_EQ(sitting.post("/label?yaw=1&pitch=0&"), 200);
    }
    EXPECT_EQ(rows(), "bag#/dvs/image_raw,0,1,0,1\n");
    EXPECT_THAT(sit({"bag#dvs/image_raw", "--stride", "3"}).names(), ElementsAre("bag#/dvs/image_raw, frame 3"));
}

// One test, because starting a browser is most of its cost.
TEST_F(Label, InABrowserTheKeysSteerSaveSkipAndUndo) {
    const std::string markup = "b<img src=x onerror=document.title='run'>.png";
    images({"a.png", markup, "d.png"});
    write_file(folder / "dive/c.png", "no picture");
    Sitting sitting = sit();
    testing::Browser browser;
    browser.open(sitting.address());
    ASSERT_TRUE(browser.comes_to_say("counts", "0 labelled, 0 skipped, 4 to go"));
    EXPECT_EQ(browser.evaluate("picture.naturalWidth"), 64);
    EXPECT_EQ(browser.evaluate("document.querySelectorAll('ol li').length"), 5);

    for (const char* key : {"ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowUp"})
        browser.press(key);
    EXPECT_EQ(browser.evaluate("turn.textContent"), "Left 2 · Nose up 1");
    EXPECT_EQ(browser.evaluate(R"({
        const box = (id) => document.getElementById(id).getBoundingClientRect();
        const left = box("picture").x + box("picture").width / 2 - box("yaw-arrow").left;
        const up = box("picture").y + box("picture").height / 2 - box("pitch-arrow").top;
        up > 10 && Math.round(left / up)
    })"),
              2);
    browser.press("Enter");
    ASSERT_TRUE(browser.comes_to_say("name", markup));
    EXPECT_EQ(rows(), "dive/a.png,,2,1,1\n");
    EXPECT_EQ(browser.evaluate("document.images.length + turn.textContent"), "1Straight on · Level");

    browser.press("Enter", true);
    browser.press("u");
    ASSERT_TRUE(browser.comes_to_say("name", "a.png"));
    EXPECT_EQ(browser.evaluate("turn.textContent"), "Left 2 · Nose up 1");
    for (const char* key : {"ArrowDown", "ArrowDown", " "}) browser.press(key);
    ASSERT_TRUE(browser.comes_to_say("name", markup));
    EXPECT_EQ(rows(), "dive/a.png,,2,1,1\ndive/a.png,,,,1\ndive/a.png,,2,-1,1\n");

    // Another tab answers first.
    ASSERT_EQ(sitting.post("/skip?"), 200);
    browser.press("Enter");
    ASSERT_TRUE(browser.comes_to_say("notice", "Nothing was saved"));
    ASSERT_TRUE(browser.comes_to_say("name", "c.png"));
    browser.press("Enter");  // Its picture cannot be shown.
    browser.press("s");
    ASSERT_TRUE(browser.comes_to_say("counts", "1 labelled, 2 skipped, 1 to go"));

    EXPECT_EQ(sitting.interrupt(), 0);
    browser.press("Enter");
    EXPECT_TRUE(browser.comes_to_say("notice", "not running"));
}

TEST_F(Label, AfterAKillItResumesWithSkippedFramesLastAndCanUndoEarlierLabels) {
    images({"1.png", "2.png", "9.png", "10.png"});
    {
        const Sitting first = sit();
        first.post("/skip?");
        first.post("/label?yaw=-3&pitch=3&");
    }
    const Sitting second = sit();
    EXPECT_EQ(second.state()["labelled"], 1);
    second.post("/undo?");
    EXPECT_EQ(second.state()["frame"], (json{{"name", "2.png"}, {"yaw", -3}, {"pitch", 3}}));
    EXPECT_THAT(second.names(), ElementsAre("2.png", "9.png", "10.png", "1.png"));
}

TEST_F(Label, AVideoIsOfferedAtItsStrideUpToItsLastFrame) {
    film("dive.mp4", 46);
    EXPECT_EQ(sit({"dive.mp4", "--stride", "1"}).state()["waiting"], 46);
    EXPECT_EQ(sit({"dive.mp4", "--stride", "23"}).state()["waiting"], 2);
    const Sitting sitting = sit({"dive.mp4"});
    sitting.post("/label?yaw=1&pitch=0&");
    EXPECT_EQ(rows(), "dive.mp4,0,1,0,1\n");
    EXPECT_THAT(sitting.names(), ElementsAre("dive.mp4, frame 15", "dive.mp4, frame 30", "dive.mp4, frame 45"));
}

TEST_F(Label, EachFrameHasItsOwnPictureThoughTheNextIsDecodedAhead) {
    film("dive.mp4", 46);
    const auto picture = [](const Sitting& sitting) { return sitting.client().Get("/frame?" + sitting.step())->body; };
    std::string first;
    std::string second;
    {
        const Sitting sitting = sit({"dive.mp4"});
        first = picture(sitting);
        EXPECT_EQ(picture(sitting), first);
        sitting.post("/label?yaw=0&pitch=0&");
        second = picture(sitting);
        sitting.post("/undo?");
        EXPECT_EQ(picture(sitting), first);
    }
    EXPECT_NE(first, second);
    EXPECT_EQ(picture(sit({"dive.mp4"})), second);
}

TEST_F(Label, AModelsLeastCertainFramesComeFirst) {
    images({"a-dark.png", "c-dim.png", "b-bright.png"});
    write_file(folder / "dive/0-broken.png", "no picture");
    // Every layer averages, so the brighter the image, the higher one class's score.
    Model model{.architecture = {.width = 4, .input_width = 32, .input_height = 32}, .normalisation = {.mean = {}}};
    for (const auto& [name, shape] : tensor_shapes(model.architecture)) {
        const std::int64_t size = std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
        float value = static_cast<float>(shape.front()) / static_cast<float>(size);
        if (name.ends_with("bias") || name.ends_with("mean") || shape.size() == 2) value = 0;
        if (name.ends_with("logit")) value = -10;
        model.tensors[name] = {shape, std::vector(size, value)};
    }
    model.tensors["yaw.weight"].values.front() = 1;
    save_model(folder / "model.safetensors", model);

    const Sitting sitting = sit({"dive", "--model", "model.safetensors"});
    EXPECT_NEAR(sitting.state()["frame"]["uncertainty"], 1, 1e-3);
    EXPECT_THAT(sitting.names(), ElementsAre("a-dark.png", "c-dim.png", "b-bright.png", "0-broken.png"));
}

TEST_F(Label, OnlyItsOwnPageCanReadOrLabel) {
    images({"a.png"});
    const Sitting sitting = sit();
    for (const httplib::Headers& foreign : std::vector<httplib::Headers>{{{"Host", "reef.example"}},
                                                                         {{"Host", "127.0.0.1.example:80"}},
                                                                         {{"Origin", "http://reef.example"}},
                                                                         {{"Origin", "http://127.0.0.1:1"}},
                                                                         {{"Origin", "null"}},
                                                                         {{"Sec-Fetch-Site", "cross-site"}}}) {
        EXPECT_EQ(sitting.post("/label?yaw=0&pitch=0&", foreign), 403) << foreign.begin()->second;
        EXPECT_EQ(sitting.client().Get("/frame?" + sitting.step(), foreign)->status, 403);
    }
    EXPECT_EQ(sitting.client().Post("/label?yaw=0&pitch=0&step=0", "", "text/plain")->status, 409);
    EXPECT_EQ(sitting.client().Get("/labels.csv")->status, 404);
    EXPECT_EQ(sitting.post("/label?yaw=4&pitch=0&"), 400);
    EXPECT_EQ(rows(), "");
    // As through an SSH tunnel.
    EXPECT_EQ(sitting.post("/label?yaw=0&pitch=0&", {{"Host", "localhost:9"}, {"Origin", "http://localhost:9"}}), 200);

    // The kernel lists a listening socket with its address and port in hexadecimal.
    EXPECT_THAT(read_file("/proc/net/tcp"), HasSubstr(fmt::format("0100007F:{:04X} 00000000:0000 0A", sitting.port())));
    EXPECT_THAT(complaint({"dive", "--port", std::to_string(sitting.port())}, 1), HasSubstr("cannot listen on port"));
}

TEST_F(Label, ALabelThatCannotBeSavedLeavesItsFrameWaiting) {
    images({"a.png"});
    const Sitting sitting = sit();
    fs::remove(folder / "labels.csv");
    fs::create_directory(folder / "labels.csv");
    EXPECT_EQ(sitting.post("/label?yaw=0&pitch=0&"), 500);
    EXPECT_EQ(sitting.state()["waiting"], 1);
}

TEST_F(Label, BadInputIsNamedBeforeThePageOpens) {
    images({"a.png"});
    fs::create_directory(folder / "bare");
    write_file(folder / "notes.mp4", "no video");
    write_file(folder / "bad.csv", std::string{header} + "dive/a.png,,7,0,1\n");
    EXPECT_THAT(complaint({"absent"}, 2), HasSubstr("absent"));
    EXPECT_THAT(complaint({"bare"}, 1), HasSubstr("bare holds no JPEG"));
    EXPECT_THAT(complaint({"notes.mp4"}, 1), HasSubstr("notes.mp4"));
    EXPECT_THAT(complaint({"dive", "--model", "notes.mp4"}, 1), HasSubstr("notes.mp4"));
    EXPECT_THAT(complaint({"dive", "--out", "bad.csv"}, 1), HasSubstr("bad.csv:2"));
    EXPECT_THAT(complaint({"dive", "--out", "absent/labels.csv"}, 1), HasSubstr("cannot write absent/labels.csv"));
}

}  // namespace
}  // namespace wrasse::steering
