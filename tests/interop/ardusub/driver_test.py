"""ardusub.driver, over real connections, against a vehicle on pymavlink."""

import math
import os
import random
import subprocess
import tempfile
import threading
import unittest
from collections import defaultdict, namedtuple

from peer import (
    ALT_HOLD,
    MANUAL,
    NEUTRAL,
    Serial,
    Udp,
    Vehicle,
    free_port,
    mavlink,
    until,
)

STOP, SURFACE, HOLD, GO = range(4)
Health = namedtuple("Health", "link battery voltage leak ground_station pilot detail")


class Driver:
    """The node, in console.cpp."""

    def __init__(self, node="ardusub.driver", **parameters):
        words = [os.environ["CONSOLE"], node, *(str(word) for pair in parameters.items() for word in pair)]
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        self.sent = defaultdict(list)
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            port, text = line[:-1].split(" ", 1)
            if port == "health":
                *numbers, detail = text.split(" ", 6)
                self.sent[port].append(Health(*map(float, numbers), detail))
            else:
                self.sent[port].append(text if port == "warning" else [float(word) for word in text.split()])

    def tell(self, line):
        print(line, file=self.process.stdin)

    def order(self, action=GO, v=1, roll=0, pitch=0, heading=0, depth=2, hold_depth=1):
        self.tell(f"{action} {v} {roll} {pitch} {heading} {depth} {hold_depth}")

    def next(self, port, condition=lambda message: True):
        """Waits for a message that is sent from now on."""
        start = len(self.sent[port])
        return until(lambda: list(filter(condition, self.sent[port][start:])), f"a message on {port}")[0]

    def warned(self, text):
        until(lambda: any(text in warning for warning in self.sent["warning"]), f"the warning '{text}'")

    def close(self):
        self.process.stdin.close()
        self.reader.join()
        self.process.stdout.close()
        return self.process.wait()


class Case(unittest.TestCase):
    def keep(self, thing):
        self.addCleanup(thing.close)
        return thing

    def connect(self, vehicle=None, **parameters):
        self.port = free_port()
        self.driver = self.keep(Driver(link=f"udpin:127.0.0.1:{self.port}", **parameters))
        self.driver.next("health")
        self.vehicle = self.keep(Vehicle(Udp(self.port), **(vehicle or {})))
        self.driver.next("imu")

    def set_off(self, **orders):
        self.driver.order(**orders)
        until(lambda: self.vehicle.sticks[0] > 0, "forward thrust")

    def settle(self, vehicle=None):
        """Waits for two of the driver's heartbeats, by which time it would have acted."""
        vehicle = vehicle or self.vehicle
        count = len(vehicle.got("HEARTBEAT"))
        until(lambda: len(vehicle.got("HEARTBEAT")) >= count + 2, "heartbeats")

    def assert_let_go(self):
        """The last sticks are neutral, and no more come."""
        until(lambda: self.vehicle.accepted[-3:] == [NEUTRAL] * 3, "neutral sticks")
        count = len(self.vehicle.accepted)
        self.settle()
        self.assertEqual(len(self.vehicle.accepted), count)

    def assert_never_commanded(self, vehicle):
        kinds = {message.get_type() for message in list(vehicle.heard)}
        self.assertLessEqual(kinds, {"HEARTBEAT", "COMMAND_LONG", "PARAM_REQUEST_READ"})
        self.assertEqual(vehicle.commands(), [])

    def assert_near(self, values, expected):
        self.assertEqual([round(value, 3) for value in values], expected)


class Protocol(Case):
    def test_attitude_turns_from_north_east_down_to_north_west_up(self):
        self.connect()
        for theirs, ours in [
            ((0.7071, 0, 0, 0.7071), [0.707, 0, 0, -0.707]),  # Facing east is a heading of -90 degrees.
            ((0.9659, 0, 0.2588, 0), [0.966, 0, -0.259, 0]),  # Nose up by 30 degrees is a pitch of -30.
            ((0.9659, 0.2588, 0, 0), [0.966, 0.259, 0, 0]),  # Right side down is positive in both.
        ]:
            self.vehicle.quaternion, self.vehicle.rates = theirs, (0.1, 0.2, 0.3)
            sizes = [round(abs(value), 3) for value in theirs]
            imu = self.driver.next("imu", lambda imu, sizes=sizes: [round(abs(x), 3) for x in imu[:4]] == sizes)
            self.assert_near(imu, [*ours, 0.1, -0.2, -0.3])

    def test_depth_is_minus_relative_alt_while_alt_reads_zero_and_is_withheld_without_a_gauge(self):
        self.connect({"depth": 12.345})
        self.assertEqual(self.driver.next("depth"), [12.345])
        self.vehicle.healthy = 1
        self.driver.next("health", lambda health: "depth gauge" in health.detail)
        count = len(self.driver.sent["depth"])
        self.settle()
        self.assertLessEqual(len(self.driver.sent["depth"]), count + 1)

    def test_health_has_the_battery_and_keeps_a_leak(self):
        self.connect()
        self.assertEqual(self.driver.next("health", lambda h: h.link and h.voltage), (1, 0.8, 15.6, 0, 0, 0, ""))
        self.vehicle.battery, self.vehicle.millivolts, self.vehicle.station_beats = -1, 65535, True
        self.vehicle.say(mavlink.MAVLink_statustext_message(2, b"Leak Detected"))
        self.vehicle.say(mavlink.MAVLink_statustext_message(2, b"\x1b[2J" + b"x" * 46))
        self.driver.warned("the vehicle says: ?[2J" + "x" * 46)
        self.settle()
        self.assertEqual(self.driver.next("health", lambda health: not health.voltage), (1, -1, 0, 1, 1, 0, ""))

    def test_speed_is_the_forward_stick_with_z_at_500_whatever_the_gain(self):
        self.connect()
        for v, x in [(1, 500), (0.2, 200), (0, 0), (7, 500), (-1, 0)]:
            self.driver.order(v=v)
            until(lambda x=x: self.vehicle.accepted[-1:] == [(x, 0, 500, 0)], f"x = {x}")
        self.vehicle.values["PilotGain"] = 0.25
        self.driver.warned("the pilot's gain is 25%")
        self.set_off()
        self.assertEqual(self.vehicle.sticks, (500, 0, 500, 0))
        self.assertEqual({message.buttons for message in self.vehicle.got("MANUAL_CONTROL")}, {0})
        self.assertEqual({message.get_msgbuf()[0] for message in list(self.vehicle.heard)}, {0xFD})

    def test_a_heading_to_the_left_is_a_negative_r_until_it_is_reached_through_the_dead_zone(self):
        self.connect({"turns": True})
        self.set_off(heading=0.6)
        self.assertLess(self.vehicle.accepted[0][3], -200)
        until(lambda: self.vehicle.sticks == (500, 0, 500, 0), "the turn's end")
        self.assertAlmostEqual(self.vehicle.yaw, -0.6, delta=0.1)

    def test_a_depth_is_a_negative_alt_with_a_mask_that_old_and_new_firmware_take(self):
        for version in (4, 0), (4, 5):
            self.connect({"version": version})
            self.set_off(depth=2.25)
            self.driver.next("depth", lambda depth: depth == [2.25])
            target = self.vehicle.got("SET_POSITION_TARGET_GLOBAL_INT")[-1]
            self.assertEqual((target.alt, target.type_mask), (-2.25, 0x0DF8))

    def test_a_pitch_becomes_a_rate_of_depth_and_no_attitude_target(self):
        for pitch, step in (0.3, -0.007), (-0.3, 0.007):  # Nose down: 0.45 m/s x tan 0.3 x 0.05 s
            self.connect()
            self.set_off(pitch=pitch, depth=9, hold_depth=0)
            until(lambda: len(self.vehicle.accepted) > 2)
            first, second, *_ = self.vehicle.got("SET_POSITION_TARGET_GLOBAL_INT")
            self.assert_near([second.alt - first.alt], [step])
            self.assertEqual(self.vehicle.got("SET_ATTITUDE_TARGET"), [])

    def test_attitude_targets_are_sent_when_asked_for_and_end_level(self):
        self.connect(attitude_targets=True)
        for orders, expected in [
            ({"heading": math.pi / 2}, [0.707, 0, 0, -0.707]),  # West
            ({"roll": math.pi / 6}, [0.966, 0.259, 0, 0]),
            ({"pitch": math.pi / 6, "hold_depth": 0}, [0.966, 0, -0.259, 0]),  # Nose down
            ({"action": STOP}, [1, 0, 0, 0]),
        ]:
            self.driver.order(**orders)
            until(lambda q=expected: [round(x, 3) for x in self.vehicle.attitude_target or []] == q, expected)
        self.assertEqual({sticks[3] for sticks in self.vehicle.accepted}, {0})
        self.assertEqual({message.type_mask for message in self.vehicle.got("SET_ATTITUDE_TARGET")}, {64})


class Authority(Case):
    def test_nothing_is_commanded_and_no_lost_ground_station_is_hidden_without_a_permit(self):
        self.connect(arm=True, set_mode=True)
        self.driver.order(STOP)
        self.vehicle.has_pilot = False
        until(lambda: self.vehicle.failsafes)
        self.assertEqual(self.vehicle.failsafes, ["heartbeat"])
        self.assert_never_commanded(self.vehicle)

    def test_its_heartbeat_and_sticks_keep_the_failsafes_off_while_it_commands(self):
        self.connect()
        self.set_off()
        until(lambda: len(self.vehicle.accepted) > 70)
        beats = [beat for beat in self.vehicle.got("HEARTBEAT") if beat.get_srcSystem() == 255 and beat.type == 6]
        self.assertGreaterEqual(len(beats), 4)
        self.assertEqual((self.vehicle.failsafes, self.vehicle.commands()), ([], []))

    def test_it_neither_arms_nor_changes_mode_by_default(self):
        for state, advice in ({"armed": False}, "set 'arm'"), ({"mode": MANUAL}, "set 'set_mode'"):
            self.connect(state)
            self.driver.order()
            self.driver.next("health", lambda health, advice=advice: not health.link and advice in health.detail)
            self.settle()
            self.assert_never_commanded(self.vehicle)

    def test_it_sets_the_mode_then_arms_when_told_to_and_disarms_at_its_end(self):
        self.connect({"armed": False, "mode": MANUAL, "has_pilot": False}, arm=True, set_mode=True)
        self.set_off()
        self.assertEqual((self.vehicle.mode, self.vehicle.armed), (ALT_HOLD, True))
        self.driver.close()
        until(lambda: not self.vehicle.armed)
        self.assertEqual(list(dict.fromkeys(self.vehicle.commands())), [(176, 1, 2), (400, 1, 0), (400, 0, 0)])
        self.assertEqual(self.vehicle.failsafes, [])

    def test_it_gives_up_on_a_vehicle_that_will_not_arm(self):
        self.connect({"armed": False, "will_arm": False}, arm=True)
        self.driver.order()
        self.driver.warned("the vehicle would not arm")
        self.settle()
        count = len(self.vehicle.commands())
        self.settle()
        self.assertEqual((len(self.vehicle.commands()), set(self.vehicle.accepted)), (count, {NEUTRAL}))

    def test_it_yields_to_a_mode_a_stick_or_disarming_and_does_not_come_back(self):
        for name, value in ("mode", MANUAL), ("pilot_sticks", (0, 0, 800, 0)), ("armed", False):
            self.connect(arm=True, set_mode=True)
            self.set_off()
            before = getattr(self.vehicle, name)
            setattr(self.vehicle, name, value)
            self.driver.next("health", lambda health: health.pilot)
            setattr(self.vehicle, name, before)
            self.assert_let_go()
            self.assertEqual(self.vehicle.commands(), [])

    def test_it_says_when_a_joystick_at_rest_takes_turns_with_it(self):
        self.connect()
        self.set_off()
        self.settle()
        self.vehicle.pilot_sticks = NEUTRAL
        self.driver.warned("joystick is still enabled")
        self.assertFalse(self.driver.next("health").pilot)

    def test_it_says_why_its_sticks_would_be_ignored_or_unsafe(self):
        usual = {"SYSID_MYGCS": 255, "FS_PILOT_INPUT": 2}
        for state, advice in [
            ({"parameters": usual | {"SYSID_MYGCS": 252}}, "SYSID_MYGCS is 252, so it ignores sticks from system 255"),
            ({"parameters": {"MAV_GCS_SYSID": 250, "MAV_GCS_SYSID_HI": 0}}, "set 'system_id' to 250"),
            ({"parameters": usual | {"FS_PILOT_INPUT": 0}}, "FS_PILOT_INPUT is 0"),
            ({"values": {"PilotGain": 0.5, "InputHold": 1}}, "input hold"),
            ({"values": {"PilotGain": 0.5, "RollPitch": 1}}, "roll and pitch"),
        ]:
            self.connect(state)
            self.driver.next("health", lambda health, advice=advice: not health.link and advice in health.detail)
            self.driver.order()
            self.settle()
            self.assert_never_commanded(self.vehicle)

    def test_it_commands_under_any_id_that_the_vehicle_accepts(self):
        for parameters in {"SYSID_MYGCS": 252}, {"MAV_GCS_SYSID": 250, "MAV_GCS_SYSID_HI": 253}:
            self.connect({"system": 7, "parameters": parameters | {"FS_PILOT_INPUT": 2}}, system_id=252)
            self.set_off()


class WaysOut(Case):
    def setUp(self):
        self.connect({"station_beats": True})
        self.set_off(depth=9)

    def test_a_stop_after_which_the_vehicle_keeps_its_present_depth(self):
        self.vehicle.is_snagged = True
        until(lambda: (self.vehicle.depth_target or 0) > self.vehicle.depth + 0.2)
        self.driver.order(STOP)
        self.assert_let_go()
        self.assertAlmostEqual(self.vehicle.depth_target, self.vehicle.depth, 2)

    def test_any_input_that_dies(self):
        for port in "permit", "target", "speed":
            self.set_off()
            self.driver.tell(f"mute {port}")
            self.assert_let_go()

    def test_a_stuck_control_thread_after_which_the_pilot_failsafe_disarms(self):
        self.driver.tell("hang")
        self.assert_let_go()
        self.assertEqual(until(lambda: self.vehicle.failsafes), ["pilot"])

    def test_the_end_of_the_node(self):
        self.assertEqual(self.driver.close(), 0)
        until(lambda: self.vehicle.accepted[-3:] == [NEUTRAL] * 3)
        self.assertEqual(self.vehicle.commands(), [])

    def test_a_vehicle_that_hears_but_is_not_heard(self):
        self.vehicle.speaks = False
        self.assert_let_go()
        self.driver.next("health", lambda health: not health.link and "is silent" in health.detail)

    def test_an_attitude_that_is_not_a_number(self):
        self.vehicle.quaternion = (math.nan, 0, 0, 0)
        self.assert_let_go()
        self.assertTrue(all(math.isfinite(sum(imu)) for imu in self.driver.sent["imu"]))

    def test_surfacing_needs_no_attitude(self):
        self.vehicle.quaternion, self.vehicle.depth_target, self.vehicle.depth = (0, 0, 0, 0), None, 0.3
        self.driver.order(SURFACE, depth=9)
        self.driver.next("depth", lambda depth: depth == [0])
        self.assertEqual(self.vehicle.sticks, NEUTRAL)


class Links(Case):
    def test_it_calls_a_vehicle_that_listens(self):
        self.vehicle = self.keep(Vehicle(Udp()))
        self.driver = self.keep(Driver(link=f"udpout:127.0.0.1:{self.vehicle.line.port}"))
        self.driver.next("imu")
        self.set_off()

    def test_a_noisy_serial_line_that_is_unplugged_and_plugged_in_again(self):
        path = os.path.join(self.enterContext(tempfile.TemporaryDirectory()), "ttyACM0")
        line = Serial(path)
        self.driver = self.keep(Driver(link=path, baud=921600))
        self.driver.next("health")
        self.vehicle = self.keep(Vehicle(line, depth=4.851))  # Its low byte is a carriage return.
        self.assertEqual(self.driver.next("depth"), [4.851])
        self.set_off()
        second = self.keep(Driver(link=path))
        second.warned("another program is using it")

        self.vehicle.close()
        self.driver.next("health", lambda health: not health.link)
        self.driver.order(STOP)
        self.vehicle = self.keep(Vehicle(Serial(path)))
        self.driver.next("imu")
        self.set_off()
        self.driver.close()
        until(lambda: self.vehicle.accepted[-3:] == [NEUTRAL] * 3)

    def test_a_port_that_another_program_has_is_refused(self):
        taken = self.keep(Udp())
        driver = self.keep(Driver(link=f"udpin:127.0.0.1:{taken.port}"))
        driver.warned("Add a MAVLink endpoint for another port")
        self.assertEqual(driver.close(), 1)

    def test_other_vehicles_and_noise_on_its_port_are_ignored_even_when_its_own_falls_silent(self):
        self.connect()
        twin = self.keep(Vehicle(Udp(self.port), depth=50, mode=MANUAL, periods={0: 0.1, 31: 0.1, 33: 0.1}))
        other = self.keep(Vehicle(Udp(self.port, "127.0.0.2"), system=2, depth=60))
        self.driver.warned(f"ignoring vehicle 1 at 127.0.0.1:{twin.line.port}")
        self.driver.warned("ignoring vehicle 2 at 127.0.0.2")
        self.set_off()
        twin.say(mavlink.MAVLink_statustext_message(2, b"Leak Detected"))
        self.vehicle.say(mavlink.MAVLink_global_position_int_message(2**31, 0, 0, 0, -70000, 0, 0, 0, 0), system=3)
        noise, dice = self.keep(Udp(self.port)), random.Random(1)
        for _ in range(100):
            noise.write(b"\xfd" + dice.randbytes(dice.randrange(300)))
        self.settle()
        self.assertEqual(self.driver.next("health", lambda health: health.link), (1, 0.8, 15.6, 0, 0, 0, ""))

        self.vehicle.speaks = False
        self.driver.next("health", lambda health: not health.link)
        self.settle()
        self.assertFalse(self.driver.next("health").link)
        self.assertEqual({depth for [depth] in self.driver.sent["depth"]}, {2})
        self.assertEqual(twin.heard + other.heard, [])

    def test_vehicle_id_chooses_among_vehicles(self):
        port = free_port()
        self.driver = self.keep(Driver(link=f"udpin:127.0.0.1:{port}", vehicle_id=2))
        first = self.keep(Vehicle(Udp(port)))
        self.driver.warned("ignoring vehicle 1")
        self.vehicle = self.keep(Vehicle(Udp(port), system=2))
        self.driver.next("imu")
        self.set_off()
        self.assertEqual(first.heard, [])

    def test_a_vehicle_that_restarts_on_a_new_port_is_heard_again_but_not_commanded(self):
        self.connect()
        self.set_off()
        self.vehicle.close()
        self.vehicle = self.keep(Vehicle(Udp(self.port), depth=5))
        self.driver.next("health", lambda health: health.pilot)
        self.driver.next("depth", lambda depth: depth == [5])
        self.driver.next("imu")
        self.assertLessEqual(set(self.vehicle.accepted), {NEUTRAL})

    def test_streams_that_were_set_back_are_asked_for_again(self):
        self.connect(node="ardusub.telemetry")
        self.vehicle.reboot()
        until(lambda: {31, 65, 251} <= set(self.vehicle.periods))
        self.assert_never_commanded(self.vehicle)
