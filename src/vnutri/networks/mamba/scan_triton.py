"""The selective scan for CUDA. One program takes a block of channels through all tokens.

Backward first notes the state at the start of each chunk of tokens, then replays one chunk at a
time, so its memory grows with tokens / chunk and not with tokens.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

_BLOCK, _CHUNK = 16, 64


@triton.jit
def _row(i: tl.tensor, tokens: tl.tensor, reverse: tl.constexpr) -> tl.tensor:
    """Where the i-th token that is visited lies, among those of the whole batch."""
    return tl.program_id(0).to(tl.int64) * tokens + (tokens - 1 - i if reverse else i)


@triton.jit
def _advance(
    state: tl.tensor, x: tl.tensor, step: tl.tensor, rates: tl.tensor, write: tl.tensor,
    row: tl.tensor, j: tl.tensor, n: tl.tensor, channels: tl.tensor, states: tl.constexpr,
) -> tl.tensor:  # fmt: skip
    x_t = tl.load(x + row * channels + j, j < channels, 0.0)
    step_t = tl.load(step + row * channels + j, j < channels, 0.0)
    write_t = tl.load(write + row * states + n)
    return tl.exp(step_t[:, None] * rates) * state + (step_t * x_t)[:, None] * write_t[None, :]


@triton.jit
def _forward(
    x: tl.tensor, step: tl.tensor, rate: tl.tensor, write: tl.tensor, read: tl.tensor,
    y: tl.tensor, tokens: tl.tensor, channels: tl.tensor, states: tl.constexpr,
    block: tl.constexpr, reverse: tl.constexpr,
) -> None:  # fmt: skip
    j, n = tl.program_id(1) * block + tl.arange(0, block), tl.arange(0, states)
    rates = tl.load(rate + j[:, None] * states + n[None, :], j[:, None] < channels, 0.0)
    state = tl.zeros((block, states), tl.float32)
    for i in range(tokens):
        row = _row(i, tokens, reverse)
        state = _advance(state, x, step, rates, write, row, j, n, channels, states)
        read_t = tl.load(read + row * states + n)
        tl.store(y + row * channels + j, tl.sum(state * read_t[None, :], 1), j < channels)


@triton.jit
def _backward(
    x: tl.tensor, step: tl.tensor, rate: tl.tensor, write: tl.tensor, read: tl.tensor,
    d_y: tl.tensor, d_x: tl.tensor, d_step: tl.tensor, d_rate: tl.tensor, d_write: tl.tensor,
    d_read: tl.tensor, notes: tl.tensor, tokens: tl.tensor, channels: tl.tensor, chunks: tl.tensor,
    states: tl.constexpr, block: tl.constexpr, chunk: tl.constexpr, reverse: tl.constexpr,
) -> None:  # fmt: skip
    j, n = tl.program_id(1) * block + tl.arange(0, block), tl.arange(0, states)
    inside, cell = j < channels, j[:, None] * states + n[None, :]
    rates = tl.load(rate + cell, inside[:, None], 0.0)
    # This program's notes: a state for each chunk, then one for each token of the current chunk.
    program = tl.program_id(0).to(tl.int64) * tl.num_programs(1) + tl.program_id(1)
    starts = notes + program * (chunks + chunk) * block * states
    starts += tl.arange(0, block)[:, None] * states + n[None, :]
    befores = starts + chunks * block * states

    state = tl.zeros((block, states), tl.float32)
    for c in range(chunks):
        tl.store(starts + c * block * states, state)
        for i in range(c * chunk, tl.minimum(c * chunk + chunk, tokens)):
            row = _row(i, tokens, reverse)
            state = _advance(state, x, step, rates, write, row, j, n, channels, states)

    d_state = tl.zeros((block, states), tl.float32)
    d_rates = tl.zeros((block, states), tl.float32)
    for from_last in range(chunks):
        first = (chunks - 1 - from_last) * chunk
        count = tl.minimum(chunk, tokens - first)
        tl.debug_barrier()
        state = tl.load(starts + (chunks - 1 - from_last) * block * states)
        for k in range(count):
            tl.store(befores + k * block * states, state)
            row = _row(first + k, tokens, reverse)
            state = _advance(state, x, step, rates, write, row, j, n, channels, states)
        tl.debug_barrier()
        for back in range(count):
            row = _row(first + count - 1 - back, tokens, reverse)
            before = tl.load(befores + (count - 1 - back) * block * states)
            x_t = tl.load(x + row * channels + j, inside, 0.0)
            step_t = tl.load(step + row * channels + j, inside, 0.0)
            d_y_t = tl.load(d_y + row * channels + j, inside, 0.0)
            d_new = d_state + d_y_t[:, None] * tl.load(read + row * states + n)[None, :]
            d_state = d_new * tl.exp(step_t[:, None] * rates)
            d_exponent = d_state * before
            d_input = tl.sum(d_new * tl.load(write + row * states + n)[None, :], 1)
            d_rates += d_exponent * step_t[:, None]
            tl.store(d_x + row * channels + j, d_input * step_t, inside)
            tl.store(
                d_step + row * channels + j, tl.sum(d_exponent * rates, 1) + d_input * x_t, inside
            )
            own = (row * tl.num_programs(1) + tl.program_id(1)) * states + n
            tl.store(d_write + own, tl.sum(d_new * (step_t * x_t)[:, None], 0))
            tl.store(d_read + own, tl.sum(state * d_y_t[:, None], 0))
            state = before
    tl.store(d_rate + tl.program_id(0) * channels * states + cell, d_rates, inside[:, None])


def forward(
    x: Tensor, step: Tensor, rate: Tensor, write: Tensor, read: Tensor, reverse: bool
) -> Tensor:
    (batch, tokens, channels), y = x.shape, torch.empty_like(x)
    _forward[batch, triton.cdiv(channels, _BLOCK)](
        x, step, rate, write, read, y, tokens, channels, rate.shape[1], _BLOCK, reverse, num_warps=1
    )
    return y


def backward(
    x: Tensor, step: Tensor, rate: Tensor, write: Tensor, read: Tensor, d_y: Tensor, reverse: bool
) -> tuple[Tensor, ...]:
    (batch, tokens, channels), states = x.shape, rate.shape[1]
    blocks, chunks = triton.cdiv(channels, _BLOCK), triton.cdiv(tokens, _CHUNK)
    d_x, d_step, d_rate = torch.empty_like(x), torch.empty_like(x), x.new_empty(batch, *rate.shape)
    d_write, d_read = (x.new_empty(batch, tokens, blocks, states) for _ in range(2))
    notes = x.new_empty(batch, blocks, chunks + _CHUNK, _BLOCK, states)
    _backward[batch, blocks](
        x, step, rate, write, read, d_y, d_x, d_step, d_rate, d_write, d_read, notes,
        tokens, channels, chunks, states, _BLOCK, _CHUNK, reverse, num_warps=1,
    )  # fmt: skip
    return d_x, d_step, d_rate.sum(0), d_write.sum(2), d_read.sum(2)
