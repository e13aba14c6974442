"""An ArduSub vehicle on pymavlink. It applies the firmware's rules, and keeps what it was sent."""

import math
import os
import select
import socket
import threading
import time

from pymavlink.dialects.v20 import ardupilotmega as mavlink

ALT_HOLD, MANUAL = 2, 19
NEUTRAL = (0, 0, 500, 0)
GAUGE = mavlink.MAV_SYS_STATUS_SENSOR_ABSOLUTE_PRESSURE


def until(condition, what="it"):
    """Returns the condition's first true value. The limit is generous, as no test is about speed."""
    limit = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < limit, f"waited in vain for {what}"
        time.sleep(0.01)
    return value


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Udp:
    """Calls `port`, or with none answers whoever calls."""

    def __init__(self, port=None, host="127.0.0.1"):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind((host, 0))
        self.port = self.socket.getsockname()[1]
        self.to = port and ("127.0.0.1", port)
        self.fileno, self.close = self.socket.fileno, self.socket.close

    def read(self):
        data, self.to = self.socket.recvfrom(4096)
        return data

    def write(self, data):
        if self.to:
            self.socket.sendto(data, self.to)


class Serial:
    """A pseudo-terminal at `path`, left in its cooked mode as a real port is. It sends noise, and splits messages."""

    def __init__(self, path):
        self.master, self.slave = os.openpty()
        os.set_blocking(self.master, False)
        self.path = path
        os.symlink(os.ttyname(self.slave), path)

    def fileno(self):
        return self.master

    def read(self):
        return os.read(self.master, 4096)

    def write(self, data):
        try:
            os.write(self.master, b"\r\n\x11\x13" + data[:7])
            os.write(self.master, data[7:])
        except BlockingIOError:
            pass

    def close(self):
        os.unlink(self.path)
        os.close(self.master)
        os.close(self.slave)


class Vehicle:
    """Armed in ALT_HOLD, under a pilot who lets go of the joystick when other sticks come. Attributes may be set."""

    def __init__(self, line, system=1, **attributes):
        self.line = line
        self.version = (4, 1)
        self.parameters = {"SYSID_MYGCS": 255, "FS_PILOT_INPUT": 2, "FS_LEAK_ENABLE": 1}
        self.mode, self.armed, self.will_arm, self.has_pilot = ALT_HOLD, True, True, True
        self.depth, self.yaw, self.quaternion, self.rates, self.turns = 2.0, 0.0, None, (0, 0, 0), False
        self.battery, self.millivolts, self.healthy = 80, 15600, GAUGE | 1
        self.values = {"PilotGain": 0.5, "InputHold": 0, "RollPitch": 0}
        self.sticks, self.pilot_sticks, self.depth_target, self.attitude_target = NEUTRAL, None, None, None
        self.station_beats, self.speaks, self.is_snagged = False, True, False
        self.failsafes, self.heard, self.accepted, self.extras = [], [], [], []
        self.last_sticks = self.last_station = None
        self.reboot()
        vars(self).update(attributes)
        self.mav = mavlink.MAVLink(self, system, 1)
        self.mav.robust_parsing = True
        self.running = True
        self.thread = threading.Thread(target=self.run)
        self.thread.start()

    def reboot(self):
        self.booted = time.monotonic()
        self.periods = {0: 1.0, 1: 0.5, 33: 0.33}  # ATTITUDE_QUATERNION is in no default stream.

    def write(self, data):
        if self.speaks:
            self.line.write(data)

    def close(self):
        if self.running:
            self.running = False
            self.thread.join()
            self.line.close()

    def say(self, message, system=None, component=1):
        self.extras.append(message.pack(mavlink.MAVLink(None, system or self.mav.srcSystem, component)))

    def got(self, kind):
        return [message for message in list(self.heard) if message.get_type() == kind]

    def commands(self):
        """All but requests for telemetry."""
        return [(m.command, m.param1, m.param2) for m in self.got("COMMAND_LONG") if m.command != 511]

    def run(self):
        sent, before = {}, time.monotonic()
        while self.running:
            while select.select([self.line], [], [], 0.005)[0]:
                for message in self.mav.parse_buffer(self.line.read()) or []:
                    if message.get_type() != "BAD_DATA" and message.get_srcComponent() != 1:
                        self.hear(message)
                        self.heard.append(message)
            now = time.monotonic()
            self.move(now, now - before)
            before = now
            for kind, period in list(self.periods.items()):
                if now - sent.get(kind, -99) >= period:
                    sent[kind] = now
                    self.report(kind, int(1000 * (now - self.booted)))
            while self.extras:
                self.write(self.extras.pop(0))

    def is_station(self, message):
        lowest = self.parameters.get("SYSID_MYGCS") or self.parameters["MAV_GCS_SYSID"]
        return lowest <= message.get_srcSystem() <= max(lowest, self.parameters.get("MAV_GCS_SYSID_HI", 0))

    def hear(self, message):
        kind, now = message.get_type(), time.monotonic()
        if getattr(message, "target_system", getattr(message, "target", 0)) not in (0, self.mav.srcSystem):
            return
        if kind == "HEARTBEAT" and self.is_station(message):
            self.last_station = now
        elif kind == "MANUAL_CONTROL" and self.is_station(message) and message.target != 0:
            self.sticks = (message.x, message.y, message.z, message.r)
            self.accepted.append(self.sticks)
            self.last_sticks = self.last_station = now
            self.has_pilot = False
        elif kind == "SET_POSITION_TARGET_GLOBAL_INT":
            if self.mode == ALT_HOLD and not message.type_mask & (0b111 if self.version <= (4, 1) else 0b100):
                self.depth_target = -message.alt
        elif kind == "SET_ATTITUDE_TARGET" and message.type_mask & 64:
            self.attitude_target = message.q
        elif kind == "PARAM_REQUEST_READ" and message.param_index == -1 and message.param_id in self.parameters:
            self.mav.param_value_send(message.param_id.encode(), self.parameters[message.param_id], 4, 1000, 65535)
        elif kind == "COMMAND_LONG":
            if message.command == mavlink.MAV_CMD_SET_MESSAGE_INTERVAL:
                self.periods[int(message.param1)] = message.param2 / 1e6
            if message.command == mavlink.MAV_CMD_DO_SET_MODE and int(message.param1) & 1:
                self.mode = int(message.param2)
            if message.command == mavlink.MAV_CMD_COMPONENT_ARM_DISARM:
                self.armed = message.param1 == 1 and self.will_arm

    def move(self, now, dt):
        if self.has_pilot:
            self.last_sticks = self.last_station = now
        if self.station_beats:
            self.last_station = now
        for name, last, limit in (("heartbeat", self.last_station, 2.5), ("pilot", self.last_sticks, 3)):
            if self.armed and now - (last or 0) > limit:
                self.armed, self.sticks = False, NEUTRAL
                self.failsafes.append(name)
        if self.armed and self.turns:
            pulse = 0.4 * self.values["PilotGain"] * self.sticks[3]
            rate = math.copysign(max(abs(pulse) - 40, 0) / 360, pulse) * math.radians(45 * 4.5)
            self.yaw, self.rates = self.yaw + rate * dt, (0, 0, rate)
        if self.armed and self.depth_target is not None and self.attitude_target is None and not self.is_snagged:
            self.depth = self.depth_target

    def report(self, kind, milliseconds):
        mav = self.mav
        if kind == 0:
            mav.heartbeat_send(12, 3, 81 | 128 * self.armed, self.mode, 4)
            # BlueOS speaks as another component of the vehicle, with the bit that means "armed".
            self.say(mavlink.MAVLink_heartbeat_message(18, 8, 128, 0, 4, 3), component=194)
            if self.station_beats:
                self.say(mavlink.MAVLink_heartbeat_message(6, 8, 0, 0, 4, 3), system=255, component=190)
        elif kind == 1:
            mav.sys_status_send(GAUGE | 1, GAUGE | 1, self.healthy, 0, self.millivolts, -1, self.battery, *[0] * 6)
            mav.meminfo_send(0, 0xFDFD)  # Of a dialect that the driver does not have.
        elif kind == 31:
            turn = self.quaternion or (math.cos(self.yaw / 2), 0, 0, math.sin(self.yaw / 2))
            mav.attitude_quaternion_send(milliseconds, *turn, *self.rates)
        elif kind == 33:
            mav.global_position_int_send(milliseconds, 0, 0, 0, round(-1000 * self.depth), 0, 0, 0, 0)
            mav.vfr_hud_send(0, 0, 0, 0, 0, 0)
        elif kind == 65:
            x, y, z, r = self.pilot_sticks or self.sticks
            pulses = [int(1500 + 0.4 * self.values["PilotGain"] * stick) for stick in (0, 0, 2 * (z - 500), r, x, y)]
            mav.rc_channels_send(milliseconds, 16, *pulses, *[0] * 12, 255)
        elif kind == 251:
            for name, value in list(self.values.items()):
                mav.named_value_float_send(milliseconds, name.encode(), value)
