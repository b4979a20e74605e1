"""Running at the pace of the device, or at a multiple of it."""

from collections.abc import Callable

from ..calculator import SLICE, Calculator, Observer
from .profiler import device_seconds


class Pacer(Observer):
    def __init__(
        self, calc: Calculator, wait: Callable[[float], object], speed: float | None = None
    ) -> None:
        self.calc, self.wait = calc, wait
        self.speed = speed  # None for as fast as we can

    def before_slice(self) -> int:
        return SLICE if self.speed is None else 1

    def after_slice(self, paths: dict[int, int]) -> None:
        if self.speed is not None:
            self.wait(device_seconds(paths, self.calc.state.memory, self.calc.model) / self.speed)
