"""survey-sim on three computers, as a user runs it."""

import json
import signal
import subprocess
import time
from pathlib import Path

from lan import LOSS, WRASSE, Lan, run

GRAPHS = Path(__file__).resolve().parents[3] / "graphs"
NAMES = ("control", "steering", "vision")


class Share:
    def __init__(self, case, name, ahead_s=0, seed=1):
        self.folder = case.folder / f"{name}-{case.started}"
        # The clocks of hosts that start apart differ anyway. A kernel with time namespaces sets them days apart.
        skew = ["unshare", "--time", f"--monotonic={ahead_s}"]
        can_skew = subprocess.run([*skew, "true"], capture_output=True, check=False).returncode == 0
        words = [WRASSE, "run", case.graph, "--host", name, f"--seed={seed}", "--out", self.folder, "--record"]
        self.process = case.at[name].start(*(skew if can_skew else []), *words, "--set=below.width=160")

    def end(self):
        self.process.child.send_signal(signal.SIGINT)
        assert self.process.child.wait(120) == 0, self.process.said()
        return json.loads((self.folder / "metrics.json").read_text())

    def sent(self, port):
        """How many messages of that output this host has seen, whether its own or another's."""
        node, output = port.split(".")
        words = [WRASSE, "ctl", "--run", self.folder, "status", "--json"]
        status = subprocess.run(words, capture_output=True, text=True, check=False)
        return json.loads(status.stdout)["nodes"][node]["out"][output]["sent"] if status.returncode == 0 else 0

    def gets(self, port, count):
        wanted = self.sent(port) + count
        self.process.until(lambda: time.sleep(0.3) or self.sent(port) >= wanted, port)


class Survey(Lan):
    def setUp(self):
        super().setUp()
        self.at = dict(zip(NAMES, self.computers(3), strict=True))
        graph = json.loads((GRAPHS / "survey-sim-split.json").read_text())
        graph["hosts"] = {name: computer.address for name, computer in self.at.items()}
        for folder in ("parts", "models"):
            (self.folder / folder).symlink_to(GRAPHS / folder)
        self.graph = self.folder / "split.json"
        self.graph.write_text(json.dumps(graph))

    def test_the_split_graph_is_survey_sim(self):
        nodes = json.loads(self.graph.read_text())["nodes"]
        for node in nodes.values():
            node.pop("host", None)
        self.assertEqual(nodes, json.loads((GRAPHS / "survey-sim.json").read_text())["nodes"])

    def test_it_swims_through_loss_a_partition_and_a_killed_host_and_each_recording_replays(self):
        def closes_the_loop():
            vision.gets("explore/speed.speed", 3)
            steering.gets("explore/speed.speed", 3)
            steering.gets("steer/smoother.manoeuvre", 3)
            control.gets("steer/heading.target", 10)

        self.switch(LOSS)
        vision = Share(self, "vision", ahead_s=86400)
        time.sleep(2)
        control, steering = Share(self, "control"), Share(self, "steering", ahead_s=500000)
        closes_the_loop()

        said = len(control.process.said())
        self.switch("ip saddr 10.0.0.2 drop", "ip daddr 10.0.0.2 drop", LOSS)
        control.process.until(lambda: "steering is lost" in control.process.said()[said:], "the loss of steering")
        vision.gets("explore/speed.speed", 3)
        self.switch(LOSS)
        closes_the_loop()

        said = len(steering.process.said())
        vision.process.kill()
        steering.process.until(lambda: "vision is lost" in steering.process.said()[said:], "the loss of vision")
        killed, vision = vision, Share(self, "vision", ahead_s=7)
        closes_the_loop()
        self.assertGreater(self.counts()[0], 0)

        metrics = control.end()
        self.assertGreater(metrics["score.distance_m"], 0.2)
        self.assertGreater(metrics["autopilot.halted_s"], 0.3, "without targets the vehicle halts")
        self.assertGreater(metrics["heading.lost_on_network"], 0)
        steering.end()
        vision.end()
        for share in (control, steering, vision, killed):
            verdict = run(WRASSE, "replay", share.folder, "--out", f"{share.folder}-replay")
            self.assertIn("identical, bit for bit", verdict)

    def test_a_host_with_another_seed_is_named_and_not_listened_to(self):
        control, vision = Share(self, "control"), Share(self, "vision", seed=2)
        vision.process.says("the host control runs another graph, or another --seed")
        control.gets("below.image", 3)
        self.assertEqual(vision.sent("below.image"), 0)
        vision.end()
