"""A faster, less exact copy of a network, for searching and writing. No answer shown comes from it."""

import copy
import itertools
import platform

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D


class Int8Linear(nn.Module):
    """Each token is scaled on its own, so one text's result does not depend on the rest of its batch."""

    def __init__(self, weight: Tensor, bias: Tensor | None, input_peaks: Tensor) -> None:
        super().__init__()
        # A few input channels are far larger than the rest; the weights take half of that range (Xiao et al. 2023).
        # The floor leaves room for channels that the calibration text did not happen to use.
        spread = (input_peaks.clamp_min(2 * input_peaks.mean() + 1e-6) / weight.abs().amax(0).clamp_min(1e-4)).sqrt()
        weight = weight * spread
        self.narrow = 1 / spread
        # Seven bits: with eight, sums of products saturate on processors without VNNI.
        self.scales = weight.abs().amax(1).clamp_min(1e-12) / 63
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().to(torch.int8), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.zeros(len(weight)) if bias is None else bias
        self.weight = torch.empty(0)  # T5 reads its dtype

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1]) * self.narrow
        step = rows.abs().amax(1, keepdim=True).clamp_min_(1e-12).div_(127)
        quantised = rows.div_(step).add_(128.5).to(torch.int32).to(torch.uint8)
        out = torch.ops.onednn.qlinear_pointwise(
            quantised, 1.0, 128, self.packed, self.scales, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, out, step, out=out).view(*x.shape[:-1], -1)


def reduced(network: nn.Module, sample: dict[str, Tensor]) -> nn.Module:
    """bfloat16 on CUDA, int8 on x86, else the network itself. `sample` is a typical batch, to calibrate on."""
    device = next(network.parameters()).device
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return copy.deepcopy(network).to(torch.bfloat16)
    if device.type != "cpu" or platform.machine().lower() not in ("x86_64", "amd64"):
        return network
    network = sharing_weights(network)  # other threads' passes must not reach the calibration
    peaks, shared = _input_peaks(network, sample), _weights(network)
    for layer, peak in peaks.items():
        weight = layer.weight.data.T.contiguous() if isinstance(layer, Conv1D) else layer.weight.data
        shared[id(layer)] = Int8Linear(weight, None if layer.bias is None else layer.bias.data, peak)
    return copy.deepcopy(network, shared)


def sharing_weights(network: nn.Module) -> nn.Module:
    return copy.deepcopy(network, _weights(network))


def _weights(network: nn.Module) -> dict[int, object]:
    return {id(tensor): tensor for tensor in itertools.chain(network.parameters(), network.buffers())}


def _input_peaks(network: nn.Module, sample: dict[str, Tensor]) -> dict[nn.Linear | Conv1D, Tensor]:
    peaks: dict[nn.Linear | Conv1D, Tensor] = {}

    def note(layer: nn.Linear | Conv1D, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = torch.maximum(peak, peaks.get(layer, peak))

    large = (m for m in network.modules() if isinstance(m, nn.Linear | Conv1D) and min(m.weight.shape) >= 128)
    hooks = [layer.register_forward_pre_hook(note) for layer in large]
    try:
        with torch.no_grad():
            network(**sample)
    finally:
        for hook in hooks:
            hook.remove()
    return peaks
