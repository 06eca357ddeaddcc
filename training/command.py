"""The commands' arguments, progress reports and errors."""

import argparse
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import Tensor

REPORT_SECONDS = 20


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def output(text: str) -> Path:
    if Path(text).is_dir() or not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError("must be a file in a folder that exists")
    return Path(text)


def new_output(text: str) -> Path:
    if output(text).exists():
        raise argparse.ArgumentTypeError(f"{text} already exists; name a new file, or delete it")
    return Path(text)


def progress(seconds: float) -> Iterator[float]:
    """The share of this time that has gone, until it is up."""
    start, share = time.monotonic(), 0.0
    while share < 1:
        yield share
        share = (time.monotonic() - start) / seconds


class Meter:
    """The mean losses since the last report."""

    def __init__(self) -> None:
        self.start = self.last = time.monotonic()
        self.losses: list[Tensor] = []
        self.positions = 0

    def add(self, policy: Tensor, value: Tensor) -> None:
        self.losses.append(torch.stack([policy, value]).detach().mean(1))
        self.positions += len(policy)

    def is_due(self) -> bool:
        return time.monotonic() > self.last + REPORT_SECONDS

    def report(self, note: str = "") -> None:
        if self.losses:
            policy, value = torch.stack(self.losses).mean(0).tolist()
            self.last, self.losses = time.monotonic(), []
            learned = f"{self.last - self.start:4.0f} s: learned from {self.positions:,} positions"
            print(f"{learned}, policy {policy:.4f}, value {value:.4f}{note}", flush=True)


def run(main: Callable[[], None]) -> None:
    # Left to its default, this signal could end the process in the middle of a write.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("interrupted")
    except (OSError, ValueError, SafetensorError) as error:
        sys.exit(f"error: {error}")
