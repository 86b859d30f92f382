import argparse
import os
import subprocess
import sys
from importlib import import_module

import pytest
import torch
from safetensors.torch import load_file

from vnutri import VNutriError
from vnutri.networks.mamba.checkpoints import load_official
from vnutri.networks.mamba.model import SIZES, Shape, VideoMamba
from vnutri.networks.mamba.scan import FusedScan, plain_scan, selective_scan

SMALL = Shape(width=32, depth=3, frames=4, side_px=48, classes=5)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("kernel", "tokens", "channels"), [("cpu", 50, 200), ("triton", 67, 19)])
def test_kernels_match_the_plain_scan_with_gradients(kernel, tokens, channels, reverse):
    if kernel == "triton":
        pytest.importorskip("triton", reason="Triton is published for Linux only")
    device = "cuda" if kernel == "triton" and not os.environ.get("TRITON_INTERPRET") else "cpu"
    kernels = import_module(f"vnutri.networks.mamba.scan_{kernel}")
    torch.manual_seed(0)
    x, d_y = torch.randn(2, 2, tokens, channels, device=device)
    step, rate = 3 * torch.rand_like(x) ** 3, -torch.randn(channels, 16, device=device).mul(2).exp()
    inputs = [
        t.clone().requires_grad_() for t in (x, step, rate, *torch.randn(2, 2, tokens, 16).to(x))
    ]

    expected, found = plain_scan(*inputs, reverse), FusedScan.apply(kernels, reverse, *inputs)

    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-4)
    gradients = [torch.autograd.grad(y, inputs, d_y) for y in (found, expected)]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("scan", [plain_scan, selective_scan])
@torch.no_grad()
def test_every_block_matches_the_official_model(shared, tmp_path, scan):
    golden = load_file(shared / "paper" / "golden.safetensors")
    state = {k.removeprefix("state."): v for k, v in golden.items() if k.startswith("state.")}
    torch.save(state, tmp_path / "golden.pth")
    model = VideoMamba(SMALL, scan=scan).eval()
    load_official(model, tmp_path / "golden.pth")

    def check(found, name, tolerance):
        torch.testing.assert_close(found, golden[name], rtol=0, atol=tolerance)

    tokens = model.tokens(golden["input"])
    check(tokens, "tokens", 1e-4)
    for i, block in enumerate(model.layers):
        check(block.mixer(block.norm(tokens)), f"mixer.{i}", 5e-4)
        tokens = block(tokens)
        check(tokens, f"block.{i}", 5e-4)
    check(model.features(golden["input"]), "features", 1e-4)
    check(model(golden["input"]), "logits", 1e-4)


@pytest.mark.parametrize(
    ("size", "parameters", "tensors"),
    [("tiny", 7_035_280, 416), ("small", 25_571_728, 416), ("middle", 73_880_464, 552)],
)
def test_sizes_are_the_published_ones(size, parameters, tensors):
    with torch.device("meta"):
        state = VideoMamba(Shape(*SIZES[size])).state_dict()
    assert (sum(t.numel() for t in state.values()), len(state)) == (parameters, tensors)


@pytest.mark.parametrize(("wrapper", "prefix"), [("model", "backbone."), ("module", "encoder.")])
def test_a_training_checkpoint_loads_into_another_shape(tmp_path, wrapper, prefix):
    source = VideoMamba(SMALL)
    state = {prefix + name: tensor for name, tensor in source.state_dict().items()}
    torch.save({wrapper: state, "args": argparse.Namespace(lr=1)}, tmp_path / "run.pth")
    model = VideoMamba(Shape(32, 3, frames=8, side_px=64, classes=2))

    load_official(model, tmp_path / "run.pth")

    assert torch.equal(model.layers[2].mixer.in_proj.weight, source.layers[2].mixer.in_proj.weight)
    assert torch.equal(model.pos_embed[:, 0], source.pos_embed[:, 0])
    assert model(torch.randn(1, 3, 8, 64, 64)).shape == (1, 2)


@pytest.mark.parametrize("other", [Shape(32, 2, 4, 48, 5), Shape(48, 3, 4, 48, 5)])
def test_another_size_is_refused(tmp_path, other):
    torch.save(VideoMamba(other).state_dict(), tmp_path / "other.pth")
    with pytest.raises(VNutriError, match="not this size"):
        load_official(VideoMamba(SMALL), tmp_path / "other.pth")


def test_a_pickle_that_would_run_code_is_refused(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model": Payload()}, tmp_path / "bad.pth")
    with pytest.raises(VNutriError, match="plain tensors"):
        load_official(VideoMamba(SMALL), tmp_path / "bad.pth")
    assert not (tmp_path / "ran").exists()


COMPILE = """
import triton
from triton.backends.compiler import GPUTarget
from vnutri.networks.mamba.scan_triton import _backward, _forward
for kernel in (_forward, _backward):
    fixed = {"states": 16, "block": 16, "chunk": 64, "reverse": True}
    kinds = dict.fromkeys(fixed, "constexpr") | dict(tokens="i32", channels="i32", chunks="i32")
    signature = {name: kinds.get(name, "*fp32") for name in kernel.arg_names}
    own = {name: value for name, value in fixed.items() if name in signature}
    source = triton.compiler.ASTSource(kernel, signature, own)
    print(len(triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": 1}).asm["cubin"]))
"""


def test_the_triton_kernels_compile_for_a_gpu(tmp_path):
    """The interpreter accepts Python that the compiler does not."""
    pytest.importorskip("triton", reason="Triton is published for Linux only")
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    sizes = subprocess.check_output([sys.executable, "-c", COMPILE], env=environment).split()
    assert [int(size) > 1000 for size in sizes] == [True, True]
