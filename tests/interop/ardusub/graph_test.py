"""The shipped graphs, as a user runs them. Only their ports are changed, so that no test meets a real vehicle."""

import json
import math
import os
import select
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from driver_test import Case
from mcap.reader import make_reader
from peer import NEUTRAL, Udp, Vehicle, free_port, mavlink, until

GRAPHS = Path(os.environ["GRAPHS"])


def wrasse(*words):
    return subprocess.run([os.environ["WRASSE"], *map(str, words)], capture_output=True, text=True, check=False)


class Run:
    def __init__(self, graph, folder, settings, seed=0):
        self.folder, self.log = folder / graph, folder / f"{graph}.log"
        words = [os.environ["WRASSE"], "run", graph, "--out", self.folder, f"--seed={seed}"]
        words += [f"--set={name}={value}" for name, value in settings.items()]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(words, stdout=log, stderr=log)

    def until(self, condition, what):
        def holds():
            assert self.process.poll() is None, self.log.read_text()
            return condition()

        try:
            until(holds, what)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.log.read_text()}") from None

    def says(self, text):
        self.until(lambda: text in self.log.read_text(), text)

    def control(self, *words):
        self.until(lambda: wrasse("ctl", "--run", self.folder, *words).returncode == 0, words)

    def end(self, how=signal.SIGINT):
        self.process.send_signal(how)
        assert self.process.wait() == 0, self.log.read_text()
        return json.loads((self.folder / "metrics.json").read_text())

    def close(self):
        self.process.kill()
        self.process.wait()


class Tap:
    """Passes datagrams between the stand-in and the driver, and reads them all with pymavlink."""

    def __init__(self, port):
        self.vehicle, self.driver = Udp(), Udp(port)
        self.seen, self.running = [], True
        self.thread = threading.Thread(target=self.run)
        self.thread.start()

    def run(self):
        parser = mavlink.MAVLink(None)
        while self.running:
            for line in select.select([self.vehicle, self.driver], [], [], 0.1)[0]:
                data = line.read()
                (self.driver if line is self.vehicle else self.vehicle).write(data)
                self.seen.append(parser.decode(bytearray(data)))

    def got(self, kind):
        return [message for message in list(self.seen) if message.get_type() == kind]

    def close(self):
        self.running = False
        self.thread.join()
        self.vehicle.close()
        self.driver.close()


class GraphCase(Case):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.port, self.video_port = free_port(), free_port()
        session = (GRAPHS / "parts/bluerov2.sdp").read_text()
        self.session = self.folder / "camera.sdp"
        self.session.write_text(session.replace("m=video 5600 ", f"m=video {self.video_port} "))

    def start(self, graph, settings=None):
        settings = {"camera.uri": self.session, "camera.options": "localaddr=127.0.0.1", "camera.timeout_s": 60} | (
            settings or {}
        )
        if graph == "record-ardusub":
            settings["telemetry.link"] = f"udpin:127.0.0.1:{self.port}"
        else:
            # On a busy machine, late readings would end the mission.
            settings |= {"driver.link": f"udpin:127.0.0.1:{self.port}", "supervisor.state_s": 10}
        return self.keep(Run(graph, self.folder, settings))


class Graphs(GraphCase):
    """Against the pymavlink vehicle, with video from the GStreamer elements that BlueOS uses."""

    def film(self, size):
        second, clip = self.folder / "second.mp4", self.folder / "clip.mp4"
        for words in (
            f"-f lavfi -i color=orange:s={size}:r=30:d=1,hue=b=t/4 -preset ultrafast {second}",
            f"-stream_loop 200 -i {second} -c copy {clip}",
        ):
            subprocess.run(["ffmpeg", "-v", "error", "-y", *words.split()], check=True)
        pipeline = f"filesrc location={clip} ! qtdemux ! rtph264pay config-interval=1 pt=96 ! udpsink"
        pipeline += f" host=127.0.0.1 bind-address=127.0.0.1 port={self.video_port}"
        sender = self.enterContext(subprocess.Popen(["gst-launch-1.0", "-q", *pipeline.split()]))
        self.addCleanup(sender.kill)
        return sender

    def explore(self):
        self.sender = self.film("320x180")
        self.vehicle = self.keep(Vehicle(Udp(self.port), station_beats=True))
        run = self.start("explore-ardusub")
        run.says("listening to vehicle 1")
        self.settle()
        self.assert_never_commanded(self.vehicle)
        run.control("arm")
        run.until(lambda: self.vehicle.sticks[0] > 0, "forward thrust")
        return run

    def test_the_shipped_ports_are_those_of_a_bluerov2(self):
        self.assertIn("m=video 5600 RTP/AVP 96\na=rtpmap:96 H264/90000", (GRAPHS / "parts/bluerov2.sdp").read_text())
        for graph in "parts/bluerov2.json", "record-ardusub.json":
            self.assertIn('"link": "udpin:0.0.0.0:14550"', (GRAPHS / graph).read_text())

    def test_steering_needs_the_users_own_model(self):
        refusal = wrasse("check", "steer-ardusub")
        self.assertEqual(refusal.returncode, 2)
        self.assertIn("--set cnn.model=", refusal.stdout + refusal.stderr)

    def test_a_signal_stops_the_vehicle(self):
        self.explore().end(signal.SIGTERM)
        until(lambda: self.vehicle.accepted[-3:] == [NEUTRAL] * 3, "neutral sticks")

    def test_a_dead_camera_halts_the_vehicle_and_disarming_lets_go(self):
        run = self.explore()
        self.sender.kill()
        run.says("the newest image is more than 1 s old; the vehicle holds")
        run.until(lambda: self.vehicle.sticks[0] == 0, "a halt")
        run.control("disarm")
        self.settle()
        self.assert_let_go()

    def test_recording_keeps_full_hd_video_and_commands_nothing(self):
        self.film("1920x1080")
        self.vehicle = self.keep(Vehicle(Udp(self.port)))
        began = time.time_ns()
        run = self.start("record-ardusub")
        video = run.folder / "video.mp4"
        run.until(lambda: video.exists() and video.stat().st_size > 2000, "a second of video")
        self.settle()
        metrics = run.end()
        self.assert_never_commanded(self.vehicle)
        self.assertEqual({beat.get_srcSystem() for beat in self.vehicle.got("HEARTBEAT")}, {254})
        self.assertGreater(metrics["camera.frames"], 1)
        with (run.folder / "dive.mcap").open("rb") as file:
            logged = [(channel.topic, message.log_time) for _, channel, message in make_reader(file).iter_messages()]
        for topic in "/shrink/image", "/telemetry/imu", "/telemetry/depth":
            stamps = [stamp for name, stamp in logged if name == topic]
            self.assertTrue(stamps and began < min(stamps) and max(stamps) < time.time_ns(), topic)
        words = f"ffmpeg -v error -i {video} -frames:v 1 -f rawvideo -pix_fmt rgb24 -"
        pixels = subprocess.run(words.split(), capture_output=True, check=True).stdout
        self.assertEqual(len(pixels), 1920 * 1080 * 3)
        self.assertLess(math.dist(pixels[-3:], (255, 165, 0)), 10)


class Rehearsal(GraphCase):
    def rehearse(self, seed, settings):
        self.tap = self.keep(Tap(self.port))
        ports = {"rov.link": f"udpout:127.0.0.1:{self.tap.vehicle.port}", "video.port": self.video_port}
        cheap = {"camera.rate_hz": 15, "camera.width": 96}
        return self.keep(Run("rehearse-ardusub", self.folder, ports | cheap | settings, seed))

    def test_exploration_runs_its_course_and_a_leak_brings_it_up(self):
        sea = self.rehearse(0, {"camera.mount": "oblique", "rov.depth": 1.5, "rov.surge_m_s": 0})
        run = self.start("explore-ardusub", {"mission.legs": "heading 45 deg, depth 2 m, for 3 m"})
        run.control("arm")
        run.says("the mission is done")
        self.assertAlmostEqual(self.tap.got("GLOBAL_POSITION_INT")[-1].relative_alt, -2000, delta=50)
        attitude = self.tap.got("ATTITUDE_QUATERNION")[-1]
        self.assertAlmostEqual(math.degrees(2 * math.atan2(attitude.q4, attitude.q1)), -45, delta=3)  # North-west

        sea.control("set", "rov.leak=true")
        run.says("the vehicle has surfaced, and stops")
        sea.says("its failsafe has disarmed it")
        run.end()
        truth = sea.end()
        self.assertGreater(min(truth["rov.x_m"], truth["rov.y_m"]), 1.5)
        self.assertLess(truth["rov.depth_m"], 0.6)
        self.assertEqual(truth["score.contacts"], 0)

    def test_a_network_steers_down_to_the_reef_until_the_pilot_takes_over(self):
        sea = self.rehearse(5, {})  # This reef calls for a turn within a few metres.
        run = self.start("steer-ardusub", {"cnn.model": GRAPHS / "models/reef-sim.safetensors"})
        run.control("arm")
        run.until(lambda: sum(stick.x > 400 for stick in self.tap.got("MANUAL_CONTROL")) > 240, "12 s under way")
        run.until(lambda: any(abs(q.q4) > 0.05 for q in self.tap.got("ATTITUDE_QUATERNION")), "a turn")
        sea.control("set", "rov.mode=manual")
        run.says("the pilot has the vehicle (the vehicle has left ALT_HOLD); the vehicle stops")
        run.end()
        truth = sea.end()
        self.assertGreater(truth["score.distance_m"], 4)
        self.assertGreater(truth["rov.depth_m"], 3.4)
        self.assertEqual(truth["score.contacts"], 0)
