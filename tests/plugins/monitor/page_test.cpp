#include <fmt/format.h>
#include <gmock/gmock.h>
#include <httplib.h>

#include "report/palette.hpp"
#include "support/browser.hpp"

#include <csignal>
#include <thread>

namespace wrasse::monitor {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Program;
using testing::read_file;
using Arguments = std::vector<std::string>;

const std::string markup = "<img src=x onerror=document.body.remove()>";

/// One `wrasse monitor` of the run in "dive", which is killed when this goes.
class Monitor {
public:
    explicit Monitor(const fs::path& folder, Arguments arguments = {})
        : program_{command(std::move(arguments)), folder} {
        program_.await("Ctrl-C");
        said = read_file(folder / "said");
        address = said.substr(said.find("http"), said.find("/#") - said.find("http"));
        token = said.substr(said.find('#') + 1, 32);
    }

    pid_t pid() const { return program_.pid(); }
    httplib::Result get(const std::string& path, httplib::Headers headers = {}) const {
        return httplib::Client{address}.Get(path, with_token(std::move(headers)));
    }
    httplib::Result post(const std::string& path, httplib::Headers headers = {}, const std::string& body = "") const {
        return httplib::Client{address}.Post(path, with_token(std::move(headers)), body, "text/plain");
    }
    /// Waits for one.
    json run() const {
        for (int tries = 0; tries < 600; ++tries) {
            if (json state = json::parse(get("/state")->body); state.contains("run")) return state["run"];
            std::this_thread::sleep_for(std::chrono::milliseconds{50});
        }
        throw std::runtime_error{"the monitor found no run"};
    }

    std::string said;
    std::string address;
    std::string token;

private:
    static Arguments command(Arguments arguments) {
        arguments.insert(arguments.begin(), {"monitor", "--run", "dive", "--port", "0"});
        Arguments words = testing::wrasse_command(arguments);
        words.insert(words.begin(), {"sh", "-c", R"(exec "$@" >said)", "sh"});
        return words;
    }

    httplib::Headers with_token(httplib::Headers headers) const {
        if (!headers.contains("Authorization")) headers.emplace("Authorization", "Bearer " + token);
        return headers;
    }

    Program program_;
};

class MonitorPage : public ::testing::Test {
protected:
    Program dive() const {
        fs::remove_all(folder / "dive");
        testing::write_file(folder / "<s>tank.json", R"({"version": 1, "nodes": {
            "port": {"type": "tank.sensors"},
            "mind": {"type": "tank.mind", "in": {"image": "port.view"}},
            "diary": {"type": "tank.diary", "in": {"depth": "port.gauge"}}}})");
        return Program{testing::wrasse_command({"run", "<s>tank.json", "--out", "dive", "--clock", "live", "--set",
                                                "port.say=" + markup, "--plugin-path",
                                                testing::build_folder() / "tests/probes/tank"}),
                       folder.path()};
    }
    std::string complaint(Arguments arguments, int status) const {
        arguments.insert(arguments.begin(), {"monitor", "--run", "dive"});
        const testing::Exit exit = testing::run_wrasse(arguments, folder.path());
        EXPECT_EQ(exit.status, status);
        return exit.err;
    }

    testing::TemporaryFolder folder;
};

void expect_pictures(testing::Browser& browser) {
    ASSERT_TRUE(browser.comes_to_say("cameras", "Left 2Down 1"));
    browser.evaluate(R"(window.colour = (canvas, x) =>
        [...canvas.getContext("2d").getImageData(x * canvas.width, canvas.height / 2, 1, 1).data.slice(0, 3)];
        window.isNear = (a, b) => a.every((value, i) => Math.abs(value - b[i]) < 6))");
    EXPECT_EQ(browser.evaluate("isNear(colour(cameras.querySelector('canvas'), 0.5), [200, 0, 0])"), true);
    // Red is a grey of 60, of which the tint keeps 0.8, less 25.
    for (const auto& [x, topic] : {std::pair{0.25, 1}, {0.75, 2}}) {
        const std::uint32_t rgb = report::Palette::colours.at(topic);
        EXPECT_TRUE(browser.comes_true(fmt::format(
            "isNear(colour(cameras.querySelectorAll('canvas')[1], {}), [{}, {}, {}].map((c) => 23 + c / 2))", x,
            rgb >> 16, rgb >> 8 & 255, rgb & 255)));
    }
    EXPECT_EQ(browser.evaluate("import('./elements.js').then((m) => m.topicColours.join(''))"),
              fmt::format("#{:06x}", fmt::join(report::Palette::colours, "#")));
    EXPECT_TRUE(browser.comes_true(R"({
        const [yaw, pitch, middle] = [...cameras.querySelector("svg").children].map((e) => e.getBoundingClientRect());
        Math.round((middle.x + middle.width / 2 - yaw.left) / (pitch.bottom - middle.y - middle.height / 2)) === 2 })"));
    EXPECT_TRUE(
        browser.comes_true("isNear(colour(summaries.querySelector('figure + figure canvas'), 0.5), [200, 0, 0])"));
}

void expect_figures(testing::Browser& browser) {
    EXPECT_TRUE(browser.comes_to_say("battery", "80%"));
    EXPECT_EQ(browser.evaluate("alerts.textContent"), "");
    EXPECT_TRUE(browser.comes_to_say("plot-surprise", "0.25"));
    EXPECT_TRUE(browser.comes_to_say("plot-speed", "0.50"));
    EXPECT_TRUE(browser.comes_to_say("plot-depth", "3.00 m"));
    EXPECT_TRUE(browser.comes_to_say("plot-heading", "90°"));
    EXPECT_TRUE(browser.comes_true("document.querySelector('#plot-depth path:last-child').getBBox().width > 1"));
    EXPECT_TRUE(browser.comes_true("Math.abs(nodes.querySelector('summary').children[1].textContent - 10) < 5"));
    EXPECT_EQ(browser.evaluate("[nodes.children.length, wires.children.length]"), json({3, 2}));
    browser.resize(360, 740);
    EXPECT_TRUE(browser.comes_true("innerWidth === 360 && document.documentElement.scrollWidth <= 360"));
    browser.resize(1280, 800);
}

void set_parameter(testing::Browser& browser, const std::string& name, const std::string& value) {
    browser.type("[id='value-port." + name + "']", value);
    browser.click("[id='parameter-port." + name + "'] button");
}

void expect_parameters_to_change(testing::Browser& browser) {
    set_parameter(browser, "metres", "11");
    EXPECT_TRUE(browser.comes_to_say("parameter-port.metres", "Refused"));
    EXPECT_TRUE(browser.comes_to_say("plot-depth", "3.00 m"));
    set_parameter(browser, "metres", "6");
    EXPECT_TRUE(browser.comes_to_say("plot-depth", "6.00 m"));
    EXPECT_TRUE(browser.comes_to_say("alerts", "diary failed: the <i>ink</i> has run"));
    EXPECT_TRUE(browser.comes_to_say("alerts", "The vehicle has a leak.port is surfacing the vehicle: wet"));
    EXPECT_TRUE(browser.comes_to_say("parameters", "How <b>deep</b>"));
    EXPECT_TRUE(browser.comes_to_say("notices", markup));
    EXPECT_EQ(browser.evaluate("title.textContent + document.querySelectorAll('img, s').length"), "<s>tank0");

    set_parameter(browser, "blind", "true");
    EXPECT_TRUE(browser.comes_to_say("cameras", " s old"));
    EXPECT_TRUE(browser.comes_to_say("phase", "Running")) << "an observer's failure stops nothing";
    EXPECT_TRUE(browser.comes_to_say("plot-surprise", " s old"));
    EXPECT_EQ(browser.evaluate("document.getElementById('plot-depth').textContent.includes('old')"), false);
}

void stop_with_two_presses(testing::Browser& browser) {
    browser.evaluate(
        "window.wasArmed = null; document.getElementById('stop').addEventListener('click', () => "
        "wasArmed = !document.getElementById('confirm').disabled)");
    browser.click("#stop");
    EXPECT_EQ(browser.evaluate("[confirmation.open, wasArmed, document.activeElement.id]"),
              json({true, false, "cancel"}));
    browser.click("#cancel");
    EXPECT_EQ(browser.evaluate("phase.textContent"), "Running");
    browser.click("#stop");
    ASSERT_TRUE(browser.comes_true("!document.getElementById('confirm').disabled"));
    browser.click("#confirm");
}

// One test, because starting a browser is most of its cost.
TEST_F(MonitorPage, InABrowserItFollowsOneRunAfterAnother) {
    const Monitor monitor{folder.path()};
    testing::Browser browser;
    browser.open(monitor.address);
    ASSERT_TRUE(browser.comes_to_say("phase", "No token"));
    browser.open(monitor.address + "/#" + monitor.token);
    ASSERT_TRUE(browser.comes_to_say("alerts", "Waiting for a run"));
    {
        const Program run = dive();
        ASSERT_TRUE(browser.comes_to_say("phase", "Running"));
        expect_pictures(browser);
        expect_figures(browser);
        expect_parameters_to_change(browser);

        kill(run.pid(), SIGSTOP);
        EXPECT_TRUE(browser.comes_to_say("phase", "Not answering"));
        kill(monitor.pid(), SIGSTOP);
        EXPECT_TRUE(browser.comes_to_say("phase", "No link"));
        kill(monitor.pid(), SIGCONT);
    }
    ASSERT_TRUE(browser.comes_to_say("phase", "Died")) << browser.evaluate("alerts.textContent");
    EXPECT_EQ(browser.evaluate("document.getElementById('stop').disabled && parameters.disabled"), true);

    Program next = dive();
    ASSERT_TRUE(browser.comes_to_say("phase", "Running"));
    EXPECT_TRUE(browser.comes_to_say("plot-depth", "3.00 m"));
    stop_with_two_presses(browser);
    ASSERT_TRUE(browser.comes_to_say("phase", "Stopped"));
    EXPECT_EQ(next.wait().status, 0);
    EXPECT_EQ(browser.evaluate("performance.getEntriesByType('resource').every((e) => e.name.startsWith(origin))"),
              true);
}

TEST_F(MonitorPage, OnlyItsOwnPageWithTheTokenCanReadOrCommand) {
    const Monitor monitor{folder.path()};
    Program run = dive();
    const std::string id = "?run=" + monitor.run().at("id").get<std::string>();
    const std::vector<std::pair<httplib::Headers, int>> strangers{
        {{{"Authorization", "Bearer"}}, 401},
        {{{"Authorization", "Bearer " + monitor.token.substr(0, 31) + 'x'}}, 401},
        {{{"Authorization", "Bearer " + monitor.token.substr(0, 31)}}, 401},
        {{{"Host", "reef.example"}}, 403},
        {{{"Origin", "http://127.0.0.1:1"}}, 403},
        {{{"Origin", "null"}}, 403},
        {{{"Sec-Fetch-Site", "same-site"}}, 403}};
    for (const auto& [headers, status] : strangers) {
        for (const char* path : {"/state", "/picture", "/thumbnail"}) {
            EXPECT_EQ(monitor.get(path + id, headers)->status, status) << path << ' ' << headers.begin()->second;
        }
        EXPECT_EQ(monitor.post("/stop" + id, headers)->status, status);
        EXPECT_EQ(monitor.post("/set" + id + "&target=port.metres", headers, "9")->status, status);
    }
    const httplib::Result page = httplib::Client{monitor.address}.Get("/");
    EXPECT_THAT(page->get_header_value("Content-Security-Policy"), HasSubstr("frame-ancestors 'none'"));
    EXPECT_THAT(page->body, Not(HasSubstr(monitor.token)));
    EXPECT_EQ(monitor.get("/stop" + id)->status, 404);
    EXPECT_EQ(monitor.post("/stop?run=earlier")->status, 409);
    EXPECT_EQ(monitor.get("/state?span=3")->status, 400);

    EXPECT_EQ(monitor.post("/set" + id + "&target=port.metres", {}, "4")->status, 200) << "the run is still there";
    EXPECT_EQ(monitor.post("/stop" + id)->status, 200);
    EXPECT_EQ(run.wait().status, 0);
    EXPECT_EQ(json::parse(read_file(folder / "dive/run.json"))["nodes"]["port"]["params"]["say"], markup);

    // The kernel lists a listening socket with its address and port in hexadecimal.
    const std::string port = monitor.address.substr(monitor.address.rfind(':') + 1);
    EXPECT_THAT(read_file("/proc/net/tcp"),
                HasSubstr(fmt::format("0100007F:{:04X} 00000000:0000 0A", std::stoi(port))));
    EXPECT_THAT(complaint({"--port", port}, 1), HasSubstr("cannot listen on port"));
}

TEST_F(MonitorPage, ATokenIsNewAtEachStartUnlessAPrivateFileKeepsIt) {
    EXPECT_NE(Monitor{folder.path()}.token, Monitor{folder.path()}.token);
    const Arguments keep{"--token-file", "token", "--listen", "127.0.0.2"};
    const Monitor first{folder.path(), keep};
    Monitor second{folder.path(), keep};
    EXPECT_THAT(second.address, HasSubstr("127.0.0.2"));
    second.token = read_file(folder / "token").substr(0, 32);
    EXPECT_THAT(second.said, Not(HasSubstr(second.token)));
    EXPECT_EQ(second.get("/state")->status, 200);
    EXPECT_EQ(first.get("/state", {{"Authorization", "Bearer " + second.token}})->status, 200);

    testing::write_file(folder / "token", "secret\n");
    EXPECT_THAT(complaint(keep, 2), HasSubstr("16 to 256"));
    fs::permissions(folder / "token", fs::perms::others_read, fs::perm_options::add);
    EXPECT_THAT(complaint(keep, 2), HasSubstr("chmod 600"));
    EXPECT_THAT(complaint({"--token-file", "absent/token"}, 2), HasSubstr("No such file"));
    EXPECT_THAT(complaint({"--listen", "boat"}, 2), HasSubstr("IP addresses"));
}

}  // namespace
}  // namespace wrasse::monitor
