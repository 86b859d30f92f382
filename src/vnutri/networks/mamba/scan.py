"""The selective scan: h = exp(step * rate) * h + step * write * x, then y = read . h.

Shapes: `x` and `step` (batch, tokens, channels), `rate` (channels, states), `write` and `read`
(batch, tokens, states). With `reverse` the tokens are taken from last to first.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

ScanFunction = Callable[[Tensor, Tensor, Tensor, Tensor, Tensor, bool], Tensor]


def plain_scan(
    x: Tensor, step: Tensor, rate: Tensor, write: Tensor, read: Tensor, reverse: bool
) -> Tensor:
    """A loop over tokens. It is the reference for both kernels, and runs on any device."""
    state = x.new_zeros(len(x), *rate.shape)
    tokens = list(zip(x.unbind(1), step.unbind(1), write.unbind(1), read.unbind(1), strict=True))
    outputs = []
    for x_t, step_t, write_t, read_t in reversed(tokens) if reverse else tokens:
        decay = torch.exp(step_t[..., None] * rate)
        state = decay * state + (step_t * x_t)[..., None] * write_t[:, None]
        outputs.append((state * read_t[:, None]).sum(-1))
    return torch.stack(outputs[::-1] if reverse else outputs, dim=1)


class FusedScan(torch.autograd.Function):
    """`kernels` is scan_cpu or scan_triton. Neither keeps the states: backward works them out."""

    @staticmethod
    def forward(ctx: Any, kernels: ModuleType, reverse: bool, *inputs: Tensor) -> Tensor:
        inputs = tuple(tensor.contiguous() for tensor in inputs)
        ctx.kernels, ctx.reverse = kernels, reverse
        ctx.save_for_backward(*inputs)
        out: Tensor = kernels.forward(*inputs, reverse)
        return out

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        return (
            None,
            None,
            *ctx.kernels.backward(*ctx.saved_tensors, grads[0].contiguous(), ctx.reverse),
        )


def selective_scan(
    x: Tensor, step: Tensor, rate: Tensor, write: Tensor, read: Tensor, reverse: bool
) -> Tensor:
    """The fastest scan for the tensors' device. All must be float32."""
    on_gpu = x.is_cuda and find_spec("triton") is not None
    kernels = import_module(f"{__package__}.scan_{'triton' if on_gpu else 'cpu'}")
    # Without Triton, copying to the CPU kernel saves thousands of small launches for each layer.
    inputs = [tensor if on_gpu else tensor.cpu() for tensor in (x, step, rate, write, read)]
    out: Tensor = FusedScan.apply(kernels, reverse, *inputs)
    return out.to(x.device)
