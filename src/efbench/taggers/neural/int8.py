"""Running a transformer's linear layers on 8-bit integers, which is about twice as fast on a processor."""

from functools import cache
from typing import Any

import torch

# Two products of an input and a weight must fit in 16 bits, or processors without VNNI clip their sum.
_HIGHEST_INPUT = 127
_HIGHEST_WEIGHT = 127
_TINY = 1e-6


@cache
def is_available() -> bool:
    """PyTorch has the kernels only for x86 processors."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return bool(is_x86 and torch.backends.mkldnn.is_available())


def quantise(network: Any, example: dict[str, Any]) -> None:
    """In place. The network reads the `example` once, to find each layer's usual inputs."""
    for module in list(network.modules()):
        for name, child in module.named_children():
            if type(child) is torch.nn.Linear:
                setattr(module, name, Int8Linear(child))
    with torch.inference_mode():
        network(**example)


class Int8Linear(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    """Each word piece has its own scale, so its output does not depend on the rest of the batch.

    A few of a transformer's inputs are always far larger than the rest, and would leave those no precision. So inputs
    are first centred and evened out, and the weights make up for it (Xiao et al. 2023). The first call sets that up.
    """

    def __init__(self, exact: Any) -> None:
        super().__init__()
        self.exact = exact

    def forward(self, inputs: Any) -> Any:
        rows = inputs.reshape(-1, inputs.shape[-1])
        if self.exact is not None:
            outputs = self.exact(inputs)
            self._calibrate(rows)
            return outputs

        evened = torch.addcmul(self.shift, rows, self.factor)
        lowest = evened.amin(dim=1, keepdim=True)
        step = (evened.amax(dim=1, keepdim=True) - lowest).clamp_(min=_TINY) / _HIGHEST_INPUT
        levels = evened.sub_(lowest - step / 2).div_(step).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.weights, self.scales, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs = products.mul_(step).addcmul_(lowest, self.weight_sums).add_(self.offset)
        return outputs.reshape(*inputs.shape[:-1], -1)

    def _calibrate(self, rows: Any) -> None:
        mean = rows.mean(dim=0)
        spread = rows.std(dim=0, correction=0)
        # Half of the unevenness goes into the weights. The median keeps an input that was quiet here from blowing up.
        evenness = (spread + spread.median() + _TINY).sqrt()
        self.factor = 1 / evenness
        self.shift = -mean / evenness
        self.offset = self.exact(mean)

        weights = self.exact.weight * evenness
        self.scales = weights.abs().amax(dim=1).clamp(min=_TINY) / _HIGHEST_WEIGHT
        levels = weights.div_(self.scales[:, None]).round_()
        self.weight_sums = levels.sum(dim=1) * self.scales
        self.zero_points = torch.zeros(len(levels), dtype=torch.int64)
        self.weights = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.exact = None
