"""Aqua's ROS interface on rospy, with fixed readings. It writes all that it is told as lines of JSON."""

import argparse
import importlib
import json
import pathlib
import sys
import threading

import genpy.dynamic
import genpy.generate_initpy
import genpy.generator
import rospy
from sensor_msgs.msg import Image, Imu
from std_srvs.srv import Empty

STATE = (
    "Header header; int32 LED, Gait; float32 RollAngle, PitchAngle, YawAngle, RollTargetAngle, PitchTargetAngle, "
    "YawTargetAngle, DepthTarget, AvgRollCommand, AvgPitchCommand, AvgYawCommand, AvgHeaveCommand, AvgSurgeCommand; "
    "int32 AutopilotMode; float32 Depth, Speed"
)
STATES = {
    "2016": (STATE, "6b043d5655d703b4e0a8858969aca929"),
    "2019": (STATE + "; float32[] LegCurrents", "8f3da9637657db8621e960d32a985a35"),
    "unknown": (STATE.replace("int32 LED", "int32 Lamp, LED"), None),
}
HEALTH = (
    "Header header; float32[] positions, temperatures; "
    "float32 voltage, current, avgvoltage, avgcurrent, avgpower, battery_dod; float32[] hs_temp"
)
MESSAGES = {
    "Command": ("float32 speed, yaw, pitch, roll, heave", "25d10593eab44377302838c0a409503e"),
    "PeriodicLegCommand": (
        "Header header; float32[6] amplitudes, frequencies, phase_offsets, leg_offsets, leg_velocities",
        "48094d6d773e147611fe2c7c7ff18406",
    ),
    "KeepAlive": ("bool keepalive", "24fb7054ad8b54e70f691c17acc4088d"),
    "Health": (HEALTH, "c0da3e4b5a27813e5a5902cdd7574858"),
}
SERVICES = {
    "SetGait": ("string gait; ---; bool response", "32777b381fb403c1a3470fd2f46597fe"),
    "SetAutopilotMode": ("int32 mode; ---; bool response", "0b08a36ed67e50c96239bec8f215b27f"),
    "IsCalibrated": ("---; bool value", "e431d687bf4b2c65fbd94b12ae0cb5d9"),
    "SetPauseMode": ("bool value; ---; bool response", "313b4007c7badea2cfc258f5f204bf3a"),
}


def definition(fields):
    for group in fields.split("; "):
        kind, _, names = group.partition(" ")
        yield from (f"{kind} {name}\n" for name in names.split(", "))


def generate(kind, generator, table):
    """Has genpy make the module aquacore.msg or aquacore.srv in the current folder."""
    folder = pathlib.Path("aquacore", kind).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{name}.{kind}" for name in table]
    for file, (fields, _) in zip(files, table.values(), strict=True):
        file.write_text("".join(definition(fields)))
    search = {"std_msgs": ["/usr/share/std_msgs/msg"], "aquacore": [str(folder)]}
    assert generator.generate_messages("aquacore", [str(file) for file in files], str(folder), search) == 0
    genpy.generate_initpy.write_modules(str(folder))
    importlib.invalidate_caches()
    module = importlib.import_module(f"aquacore.{kind}")
    for name, (_, md5) in table.items():
        assert md5 in (None, getattr(module, name)._md5sum), name
    return module


class Robot:
    def __init__(self, options):
        self.options = options
        self.calibrated = not options.uncalibrated
        self.lock = threading.Lock()
        self.checked = set()

    def log(self, kind, **values):
        with self.lock, open("log", "a") as log:
            print(json.dumps({"kind": kind, **values}), file=log)

    def hear(self, message, topic):
        if topic not in self.checked:
            # rosbag reads a topic by the definition that its publisher sends.
            types = genpy.dynamic.generate_dynamic(message._type, message._connection_header["message_definition"])
            assert types[message._type]._md5sum == message._md5sum
            self.checked.add(topic)
        self.log(topic, **{name: getattr(message, name) for name in message.__slots__ if name != "header"})

    def serve(self, name, service):
        def answer(request):
            self.log("call", text=" ".join([name, *(str(getattr(request, field)) for field in request.__slots__)]))
            if name == self.options.hang:
                threading.Event().wait()
            if name == self.options.fail:
                raise rospy.ServiceException("refused")
            self.calibrated |= name == "calibrate"
            return [] if service is Empty else [self.calibrated if name == "is_calibrated" else not self.options.curt]

        rospy.Service(f"/aqua/{name}", service, answer)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--state", choices=STATES, default="2016")
    parser.add_argument("--angles", nargs=3, type=float, default=[0, 0, 0], help="the state's roll, pitch and yaw")
    parser.add_argument("--depth", type=float, default=0.25)
    parser.add_argument("--dod", type=float, default=0.25)
    parser.add_argument("--uncalibrated", action="store_true")
    parser.add_argument("--stock-autopilot", action="store_true")
    parser.add_argument("--curt", action="store_true", help="obey, and answer false")
    parser.add_argument("--stuck", action="store_true", help="send one reading again and again")
    parser.add_argument("--hang", metavar="SERVICE")
    parser.add_argument("--fail", metavar="SERVICE")
    options = parser.parse_args()

    sys.path.insert(0, ".")
    msg = generate("msg", genpy.generator.MsgGenerator(), MESSAGES | {"StateMsg": STATES[options.state]})
    srv = generate("srv", genpy.generator.SrvGenerator(), SERVICES)
    rospy.init_node("robot", argv=[], disable_rosout=True)
    robot = Robot(options)
    for topic, kind in [
        ("command", msg.Command),
        ("periodic_leg_command", msg.PeriodicLegCommand),
        ("keepalive", msg.KeepAlive),
    ]:
        rospy.Subscriber(f"/aqua/{topic}", kind, robot.hear, topic, tcp_nodelay=True)
    for name, service in [
        ("calibrate", Empty),
        ("zerodepth", Empty),
        ("is_calibrated", srv.IsCalibrated),
        ("pause", srv.SetPauseMode),
        ("set_gait", srv.SetGait),
        ("set_autopilot_mode", srv.SetAutopilotMode),
        *([("set_3Dauto_mode", srv.SetAutopilotMode)] if options.stock_autopilot else []),
    ]:
        robot.serve(name, service)

    state = msg.StateMsg(Depth=options.depth, DepthTarget=9, Speed=8, AutopilotMode=4)
    state.RollAngle, state.PitchAngle, state.YawAngle = options.angles
    if options.state == "2019":
        state.LegCurrents = [1, 2, 3, 4, 5, 6]
    imu = Imu(orientation_covariance=[0.5] * 9)
    imu.orientation.z, imu.orientation.w = 0.6, 0.8
    imu.angular_velocity.x, imu.angular_velocity.y, imu.angular_velocity.z = 0.1, 0.2, 0.3
    imu.linear_acceleration.x, imu.linear_acceleration.y, imu.linear_acceleration.z = -1, 2, 9.5
    health = msg.Health(positions=[0] * 6, temperatures=[30] * 6, voltage=27.5, current=3, battery_dod=options.dod)
    readings = {"state": state, "imu": imu, "health": health}
    # Each is 4 x 4 and all of one colour: red 200, green 100 and blue 50. Some rows are padded.
    for encoding, rows in {
        "rgb8": [[200, 100, 50] * 4 + [0, 0]] * 4,
        "bgra8": [[50, 100, 200, 255] * 4] * 4,
        "bayer_rggb8": [[200, 100] * 2, [100, 50] * 2] * 2,
        "bayer_grbg8": [[100, 200] * 2, [50, 100] * 2] * 2,
        "bgr8": [[50, 100, 200] * 4] * 3,
        "32FC1": [[0] * 16] * 4,
    }.items():
        image = Image(width=4, height=4, encoding=encoding, step=len(rows[0]), data=b"".join(map(bytes, rows)))
        readings[f"image_{encoding}"] = image

    publishers = {name: rospy.Publisher(f"/aqua/{name}", type(each), queue_size=1) for name, each in readings.items()}
    print("ready", file=sys.stderr, flush=True)
    while not rospy.is_shutdown():
        for topic, reading in readings.items():
            # The robot's clock is decades from ours.
            reading.header.stamp = rospy.Time(1) if options.stuck else rospy.Time.now() - rospy.Duration(10**9)
            publishers[topic].publish(reading)
        rospy.sleep(0.05)


main()
