"""Prints the 512 features that torchvision's ResNet-18 finds in an image.

Usage: features.py WEIGHTS.safetensors IMAGE, where IMAGE is 224 x 224 x 3 raw floats.
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from torchvision.models import resnet18

stored = Path(sys.argv[1]).read_bytes()
start = 8 + int.from_bytes(stored[:8], "little")
state = {}
for name, entry in json.loads(stored[8:start]).items():
    if name != "__metadata__":
        begin, end = entry["data_offsets"]
        values = np.frombuffer(stored[start + begin : start + end], {"F32": "<f4", "I64": "<i8"}[entry["dtype"]])
        state[name] = torch.tensor(values.reshape(entry["shape"]))

network = resnet18().eval()
network.load_state_dict(state)
network.fc = torch.nn.Identity()
image = torch.tensor(np.fromfile(sys.argv[2], "<f4").reshape(1, 224, 224, 3)).permute(0, 3, 1, 2).contiguous()
print(*network(image)[0].tolist())
