"""Compiles and launches the code in `kernels/`: by CuPy on a GPU, else by g++."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
runtime = torch.get_device_module(DEVICE)
FOLDER = Path(__file__).with_name("kernels")
# For each thread. The VCF search and the Renju rules are recursive.
STACK_BYTES = 28_000
# The threads in a block of a kernel whose threads branch apart.
FEW_THREADS = 2

torch.backends.cudnn.benchmark = True
torch.backends.cuda.matmul.allow_tf32 = True


def source(files: list[str], constants: dict[str, int]) -> str:
    defines = [f"#define {name} {value}\n" for name, value in constants.items()]
    return "".join(defines + [(FOLDER / f"{name}.cuh").read_text() for name in files])


@cache
def compiled(code: str) -> Any:
    if DEVICE == "cuda":
        import cupy

        cupy.cuda.runtime.deviceSetLimit(cupy.cuda.runtime.cudaLimitStackSize, STACK_BYTES)
        return cupy.RawModule(code=code, options=("-std=c++17",))
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/kernels.so"
        command = ["g++", "-O1", "-shared", "-fPIC", "-xc++", "-", "-o", library]
        subprocess.run(command, input=code.encode(), check=True)
        return ctypes.CDLL(library)


class Kernels:
    def __init__(self, files: list[str], constants: dict[str, int]) -> None:
        self.module = compiled(source(files, {**constants, "THREADS": FEW_THREADS}))

    def launch(self, name: str, count: int, *arguments: Tensor | float | None, threads: int = FEW_THREADS) -> None:
        """Runs `count` threads on torch's current stream, in blocks of `threads`."""
        if not count:
            return
        values = [scalar(argument) for argument in (count, *arguments)]
        if DEVICE == "cuda":
            import cupy

            with cupy.cuda.ExternalStream(torch.cuda.current_stream().cuda_stream):
                self.module.get_function(name)((-(-count // threads),), (threads,), tuple(values))
        else:
            getattr(self.module, name)(*(np.ctypeslib.as_ctypes(np.array(value)) for value in values))

    def size(self, name: str) -> int:
        """The bytes of the structure that the kernel `name` reports."""
        out = torch.zeros(1, dtype=torch.int32, device=DEVICE)
        self.launch(name, 1, out)
        return int(out)


class Sideline:
    """A second thread with a stream of its own, whose work fills the gaps in that of the first."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(1)
        self.stream = runtime.Stream()

    @contextmanager
    def running(self, job: Callable[[], None]) -> Iterator[None]:
        """Runs `job` beside the body. Neither may change a tensor that the other uses."""

        def run() -> None:
            with runtime.stream(self.stream):
                job()

        runtime.synchronize()
        future = self.pool.submit(run)
        yield
        future.result()
        runtime.synchronize()


def scalar(argument: Tensor | float | None) -> np.generic:
    if argument is None:
        return np.uint64(0)
    if isinstance(argument, Tensor):
        assert argument.is_contiguous() and argument.device.type == DEVICE
        return np.uint64(argument.data_ptr())
    return np.float32(argument) if isinstance(argument, float) else np.int32(argument)
