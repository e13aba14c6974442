"""dds.link_in and dds.link_out between computers."""

import os
import shutil
import time
from collections import namedtuple
from pathlib import Path

from lan import LOSS, WRASSE, Computer, Lan, run

Parcel = namedtuple("Parcel", "sender number milliseconds")
PAIR = "a=10.0.0.1,b=10.0.0.2"
LEASE_S = 5


class Host:
    """Sends a small parcel on the channel of its own name, 50 times a second."""

    def __init__(self, computer, name, hears, hosts=PAIR, security="", streams=()):
        self.name = name
        self.process = computer.start(os.environ["CONSOLE"], name, hosts, security, hears, name, 41, 20, *streams)
        self.process.says("started")

    def heard(self, channel):
        lines = [line.split() for line in self.process.out.read_text().split("\n")[:-1]]
        assert all(line[4] == "true" for line in lines), "a parcel was damaged"
        return [Parcel(int(line[1]), int(line[2]), float(line[3])) for line in lines if line[0] == channel]

    def hears(self, other, count=20, channel=None):
        """Waits for that many more: more than can have been left over from before."""

        def total():
            return sum(parcel.sender == other.process.child.pid for parcel in self.heard(channel or other.name))

        wanted = total() + count
        self.process.until(lambda: total() >= wanted, f"{self.name} hears {other.name}")


def converse(a, b):
    a.hears(b)
    b.hears(a)


class Pair(Lan):
    def survives_partitions_and_a_kill(self, security=""):
        one, two = self.computers(2)
        a, b = Host(one, "a", "b", security=security), Host(two, "b", "a", security=security)
        converse(a, b)
        # In the second, only one of them forgets the other.
        for rule, seconds in (("drop", 1), (f"ip saddr {two.address} drop", LEASE_S + 1)):
            self.switch(rule)
            time.sleep(seconds)
            self.switch()
            converse(a, b)
        numbers = [parcel.number for parcel in a.heard("b")]
        self.assertEqual(numbers, sorted(set(numbers)))
        self.assertLess(len(numbers), numbers[-1] - numbers[0], "no backlog is sent after a partition")
        b.process.kill()
        converse(a, Host(two, "b", "a", security=security))

    def carries_images_through_loss(self, security=""):
        one, two = self.computers(2)
        self.switch(LOSS)
        a = Host(one, "a", "b", security=security, streams=("image", 640 * 480 * 3, 200))
        b = Host(two, "b", "a,image", security=security)
        b.hears(a, 5, "image")  # Each is some 700 packets, so that none would arrive without repair.
        converse(a, b)
        numbers = [parcel.number for parcel in b.heard("image")]
        self.assertEqual(numbers, sorted(set(numbers)))
        self.assertGreater(self.counts()[0], 100)


class Link(Pair):
    def test_hosts_find_each_other_again(self):
        self.survives_partitions_and_a_kill()

    def test_images_get_through_loss(self):
        self.carries_images_through_loss()

    def test_the_interface_may_come_up_late(self):
        one, two = Computer(self, 1), Computer(self, 2)
        a, b = Host(one, "a", "b"), Host(two, "b", "a")
        a.process.says("10.0.0.2 has no address or no route yet")
        one.plug_in()
        two.plug_in()
        converse(a, b)

    def test_hosts_share_one_computer_by_name_or_number_and_leave_no_shared_memory(self):
        computer, hosts = Computer(self, 1), "a=127.0.0.1,b=localhost"
        a, b = Host(computer, "a", "b", hosts), Host(computer, "b", "a", hosts)
        converse(a, b)
        self.assertNotIn("/dev/shm", Path(f"/proc/{a.process.child.pid}/maps").read_text())


class Strangers(Lan):
    def test_an_unlisted_computer_is_neither_heard_nor_answered_and_nothing_is_multicast(self):
        one, two, three = self.computers(3)
        self.switch(
            "ip saddr 10.0.0.3 ip daddr 10.0.0.1 ip protocol udp counter",
            "ip protocol udp ip daddr != { 10.0.0.1, 10.0.0.2 } counter",
            "ip protocol igmp counter",
        )
        a, b = Host(one, "a", "b,c"), Host(two, "b", "a,c")
        c = Host(three, "c", "a,b", f"{PAIR},c=10.0.0.3")
        c.process.until(lambda: self.counts()[0] > 300, "the stranger announces itself")
        converse(a, b)
        self.assertEqual(a.heard("c") + b.heard("c") + c.heard("a") + c.heard("b"), [])
        self.assertEqual(self.counts()[1:], [0, 0])
        # It lacked nothing but a place in the list.
        converse(c, Host(one, "a", "c", f"{PAIR},c=10.0.0.3"))


class Security(Pair):
    def certify(self, folder, *hosts):
        run(WRASSE, "certify", self.folder / folder, *hosts)
        return self.folder / folder

    def test_hosts_find_each_other_again(self):
        self.survives_partitions_and_a_kill(self.certify("keys", "a", "b"))

    def test_images_get_through_loss(self):
        self.carries_images_through_loss(self.certify("keys", "a", "b"))

    def test_a_listed_host_with_foreign_or_no_certificates_is_neither_heard_nor_told(self):
        one, two, three = self.computers(3)
        hosts = f"{PAIR},c=10.0.0.3,d=10.0.0.3"
        keys = self.certify("keys", "a", "b")
        foreign = Host(three, "c", "a", hosts, self.certify("foreign", "c"))
        bare = Host(three, "d", "a", hosts)
        a, b = Host(one, "a", "b,c,d", hosts, keys), Host(two, "b", "a", hosts, keys)
        a.process.says("was refused")
        a.hears(b, 100)
        self.assertEqual(a.heard("c") + a.heard("d") + foreign.heard("a") + bare.heard("a"), [])
        converse(a, Host(three, "c", "a", hosts, self.certify("keys", "c")))

    def test_nothing_readable_crosses_the_switch(self):
        one, two, three = self.computers(3)
        run("ip", "link", "set", "switch", "type", "bridge", "ageing_time", "0")  # As a hub, it shows all to all.
        tap = "import socket,sys\ns=socket.socket(socket.AF_PACKET,socket.SOCK_RAW,socket.htons(3))\n"
        tap += "while True: print(b'secret' in s.recv(2000), file=sys.stderr)"
        for security in (self.certify("keys", "a", "b"), ""):
            seen = three.start("/usr/bin/python3", "-c", tap)
            a = Host(one, "a", "b", security=security, streams=("secret", 41, 20))
            b = Host(two, "b", "secret", security=security)
            seen.says("False")
            b.hears(a, 50, "secret")
            seen.says("\n", 100)
            self.assertEqual("True" in seen.said(), not security)
            for process in (seen, a.process, b.process):
                process.kill()

    def test_a_missing_or_wrong_file_is_named_and_nothing_starts(self):
        computer, keys = Computer(self, 1), self.certify("keys", "a", "b")
        shutil.copy(keys / "b/key.pem", keys / "a/key.pem")
        for name, cause in (("c", "c/certificate.pem; make it with `wrasse certify"), ("a", "private key")):
            process = computer.start(os.environ["CONSOLE"], name, PAIR, keys, "", name, 41, 20)
            self.assertEqual(process.child.wait(60), 1)
            self.assertIn(cause, process.said())
