"""Writes the models beside it, as a user of PyTorch would. Their 14 logits are the first 14 numbers of the input."""

import io
import zipfile
from pathlib import Path

import torch


class Joined(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.head = torch.nn.Linear(3 * 2 * 4, 14)
        torch.nn.init.eye_(self.head.weight)
        torch.nn.init.zeros_(self.head.bias)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return self.head(image.flatten(1))


class Apart(Joined):
    def forward(self, image: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits = super().forward(image)
        return logits[:, :7].softmax(1), logits[:, 7:].softmax(1)


example = torch.zeros(1, 3, 2, 4)
for name, model, outputs in [("joined", Joined(), ["logits"]), ("apart", Apart(), ["yaw", "pitch"])]:
    path = Path(__file__).with_name(name)
    traced = io.BytesIO()
    torch.jit.save(torch.jit.trace(model.eval(), example), traced)
    with zipfile.ZipFile(traced) as whole, zipfile.ZipFile(f"{path}.pt", "w") as stripped:
        for member in whole.infolist():
            if not member.filename.endswith(".debug_pkl"):  # These hold the paths of the machine that traced it
                stripped.writestr(member, whole.read(member))
    torch.onnx.export(model, (example,), f"{path}.onnx", output_names=outputs, opset_version=11)
