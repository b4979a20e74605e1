"""Running at the pace of the device, or at a multiple of it."""

from collections.abc import Callable

from ..calculator import SLICE_STEPS, Calculator, Observer
from .profiler import device_seconds


class Pacer(Observer):
    """Slows a program down, by waiting after each instruction for as long as the device takes."""

    def __init__(
        self, calc: Calculator, wait: Callable[[float], object], speed: float | None = None
    ) -> None:
        """Pace `calc` by calling `wait` with the seconds of each delay.

        `speed` is a multiple of the device's speed, or None for no delays.
        """
        self.calc = calc
        self.wait = wait
        self.speed = speed

    def before_slice(self) -> int:
        """Return how many instructions may run at once: 1 if paced, and else a whole slice."""
        return SLICE_STEPS if self.speed is None else 1

    def after_slice(self, paths: dict[int, int]) -> None:
        """If paced, wait for the time that the slice takes on the device, divided by the speed."""
        if self.speed is not None:
            seconds = device_seconds(paths, self.calc.state.memory, self.calc.model)
            self.wait(seconds / self.speed)
