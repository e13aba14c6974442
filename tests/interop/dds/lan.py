"""Computers as network namespaces, on a switch that can lose and count their packets. Runs under unshared.sh."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path


def run(*words, text=None):
    done = subprocess.run([*map(str, words)], input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
    return done.stdout + done.stderr


class Process:
    def __init__(self, words, stem):
        self.out, self.err = stem.with_suffix(".out"), stem.with_suffix(".err")
        with self.out.open("w") as out, self.err.open("w") as err:
            self.child = subprocess.Popen([*map(str, words)], stdout=out, stderr=err)

    def said(self):
        return self.err.read_text()

    def until(self, condition, what):
        deadline = time.monotonic() + 90
        while not condition():
            assert self.child.poll() is None and time.monotonic() < deadline, f"never: {what}\n{self.said()[-3000:]}"
            time.sleep(0.05)

    def says(self, text, times=1):
        self.until(lambda: self.said().count(text) >= times, text)

    def kill(self):
        self.child.kill()
        self.child.wait()


class Computer:
    def __init__(self, case, number):
        self.case, self.address, self.port = case, f"10.0.0.{number}", f"port{number}"
        holder = case.start("unshare", "--net", "sh", "-c", "echo ready >&2; exec sleep 600")
        holder.says("ready")
        self.enter = ["nsenter", "--net", "--target", holder.child.pid]
        run("ip", "link", "add", "name", self.port, "type", "veth", "peer", "name", "eth0", "netns", holder.child.pid)
        run("ip", "link", "set", self.port, "master", "switch", "up")
        case.addCleanup(run, "ip", "link", "delete", self.port)
        run(*self.enter, "ip", "link", "set", "lo", "up")

    def plug_in(self):
        commands = f"address add {self.address}/24 dev eth0\nlink set eth0 up\nroute add default dev eth0\n"
        run(*self.enter, "ip", "-batch", "-", text=commands)
        return self

    def start(self, *words):
        return self.case.start(*self.enter, *words)


class Lan(unittest.TestCase):
    def setUp(self):
        links = run("ip", "-brief", "link", "show", "up")
        assert not links, f"run this under unshared.sh, and not beside {links}"
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.started = 0
        run("ip", "link", "add", "name", "switch", "up", "type", "bridge", "mcast_snooping", "0")
        self.addCleanup(run, "ip", "link", "delete", "switch")
        self.switch()

    def start(self, *words):
        self.started += 1
        process = Process(words, self.folder / str(self.started))
        self.addCleanup(process.kill)
        return process

    def computers(self, count):
        return [Computer(self, number).plug_in() for number in range(1, count + 1)]

    def switch(self, *rules):
        """Replaces the nftables rules that each frame passes."""
        chain = "\n".join(["type filter hook prerouting priority 0", *rules])
        run("nft", "-f", "-", text=f"flush ruleset\ntable bridge lan {{\nchain frames {{\n{chain}\n}}\n}}\n")

    def counts(self):
        """Of the rules that have a counter."""
        items = json.loads(run("nft", "--json", "list", "ruleset"))["nftables"]
        rules = [item["rule"] for item in items if "rule" in item]
        return [part["counter"]["packets"] for rule in rules for part in rule["expr"] if "counter" in part]


LOSS = "numgen random mod 100 < 5 counter drop"
WRASSE = os.environ["WRASSE"]
