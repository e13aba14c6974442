"""The `onnxruntime` and `openvino` peers, on one thread, with batch norm folded and all of their optimisations.

Usage: env --block-signal=USR1 python peer.py FOLDER PEER PRECISION DROPOUT

FOLDER holds the model, its layers, and one frame with its masks and the reference's logits. The masks are inputs of
the graph, because these runtimes remove Dropout nodes. A peer is spared preparing the image and drawing the masks.
It speaks as the Contender of steering.cpp expects.
"""

import itertools
import signal
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

Arrays = dict[str, np.ndarray]
FRAMES = 5


def build(folder: Path, frame: Arrays, dropout: bool) -> tuple[bytes, Arrays]:
    """The ONNX model, and its inputs."""
    tensors = load_file(folder / "model.safetensors")
    inputs = {"image": np.ascontiguousarray(frame["input"].transpose(2, 0, 1)[None])}
    nodes, constants, outputs = [], [], []

    def node(kind: str, *operands: str | np.ndarray, **attributes: object) -> str:
        name = f"{kind}{len(nodes)}"
        names = [x if isinstance(x, str) else f"{name}.{i}" for i, x in enumerate(operands)]
        constants.extend(numpy_helper.from_array(x, n) for x, n in zip(operands, names) if not isinstance(x, str))
        nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    for line in (folder / "layers").read_text().splitlines():
        convolution, norm, *numbers = line.split()
        source, residual, kernel, stride, relu, pool, offset = map(int, numbers)
        gain = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + np.float32(1e-5))
        weights = tensors[f"{convolution}.weight"] * gain[:, None, None, None]
        bias = tensors[f"{norm}.bias"] - gain * tensors[f"{norm}.running_mean"]
        x = outputs[source] if source >= 0 else "image"
        x = node("Conv", x, weights, bias, strides=[stride] * 2, pads=[kernel // 2] * 4)
        # A mask commutes with these two, so where it can it comes after them, and leaves them free to be fused.
        if relu and residual < 0:
            x = node("Relu", x)
        if pool:
            x = node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        if dropout:
            inputs[convolution] = frame["masks"][offset : offset + len(bias)].reshape(1, -1, 1, 1)
            x = node("Mul", x, convolution)
        if residual >= 0:
            x = node("Relu", node("Add", x, outputs[residual]))
        outputs.append(x)
    heads = [np.concatenate([tensors[f"yaw.{part}"], tensors[f"pitch.{part}"]]) for part in ("weight", "bias")]
    logits = node("Gemm", node("Flatten", node("GlobalAveragePool", outputs[-1])), *heads, transB=1)

    shapes = {name: x.shape for name, x in inputs.items()} | {logits: (1, 14)}
    ports = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]
    graph = helper.make_graph(nodes, "steering", ports[:-1], ports[-1:], constants)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    return model.SerializeToString(), inputs


def open_onnxruntime(model: bytes, inputs: Arrays, _precision: str) -> Callable[[], np.ndarray]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return lambda: session.run(None, inputs)[0]


def open_openvino(model: bytes, inputs: Arrays, precision: str) -> Callable[[], np.ndarray]:
    # Keeps out the model converter, which reports its use to Intel when it is imported.
    sys.modules["openvino.tools.ovc"] = None
    import openvino

    settings = {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": "1", "ENABLE_CPU_PINNING": "NO"}
    if precision == "fp32":
        settings["INFERENCE_PRECISION_HINT"] = "f32"
    core = openvino.Core()
    request = core.compile_model(core.read_model(model), "CPU", settings).create_infer_request()
    for name, values in inputs.items():
        request.get_tensor(name).data[:] = values
    return lambda: request.infer(share_outputs=True)[0]


def milliseconds(run: Callable[[], np.ndarray]) -> float:
    start = time.process_time()
    run()
    return 1e3 * (time.process_time() - start)


def main(folder: str, peer: str, precision: str, dropout: str) -> None:
    frame = load_file(Path(folder) / "frame.safetensors")
    opener = {"onnxruntime": open_onnxruntime, "openvino": open_openvino}[peer]
    run = opener(*build(Path(folder), frame, dropout == "on"), precision)
    error = np.linalg.norm(run()[0] - frame[dropout])
    if not error < 0.2 * np.linalg.norm(frame["on"] - frame["off"]):
        sys.exit(f"{peer} does not give the reference's logits with dropout {dropout}")
    for trial in itertools.count():
        print(f"[{trial}]", file=sys.stderr, flush=True)
        signal.sigwait({signal.SIGUSR1})
        Path("milliseconds").write_text(str(statistics.median(milliseconds(run) for _ in range(FRAMES))))


if __name__ == "__main__":
    main(*sys.argv[1:])
