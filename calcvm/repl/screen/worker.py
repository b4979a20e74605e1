"""Doing the session's work in slices from the event loop, so that the screen never blocks."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from ..session import Session
from ..vocabulary import Work

FRAME = 0.1  # seconds between pictures of a running program
AT_ONCE = 0.02  # seconds
FULL_SPEED_FRAME = 0.2  # drawing takes time from the program


def after_pause(pause: float, work: Work) -> Work:
    yield pause
    yield from work


class Worker:
    def __init__(self, session: Session, redraw: Callable[[], None]) -> None:
        self.session, self.redraw = session, redraw
        self.queue: deque[Work] = deque()  # the first is in progress
        self.woken = asyncio.Event()
        self.flash = False  # alternates with each picture

    def add(self, work: Work) -> None:
        """Short work is done at once, so that the next key finds things as they now are."""
        if self.queue:
            self.defer(work)
            return
        deadline = time.monotonic() + AT_ONCE
        for pause in work:
            if pause or time.monotonic() > deadline:
                self.defer(after_pause(pause, work))
                return
        self.wake()  # the session may be over

    def defer(self, work: Work) -> None:
        self.queue.append(work)
        if len(self.queue) == 1:
            self.wake()

    def interrupt(self) -> None:
        self.session.debugger.interrupt()
        self.wake()

    def wake(self) -> None:
        self.woken.set()

    def rest(self) -> Work:
        """What is left, for another front end to finish."""
        while self.queue:
            yield from self.queue.popleft()

    async def serve(self) -> None:
        while not self.session.over:
            if self.queue:
                await self.do(self.queue[0])
                self.queue.popleft()
                self.redraw()
            else:
                self.woken.clear()
                await self.woken.wait()

    async def do(self, work: Work) -> None:
        due = drawn = time.monotonic()
        for pause in work:
            now = time.monotonic()
            due = max(due, now - FRAME) + pause  # so that many short pauses add up truly
            frame = FRAME if pause else FULL_SPEED_FRAME
            if pause >= FRAME / 2 or now - drawn >= frame:
                drawn, self.flash = now, not self.flash
                self.redraw()
            if due > now and not self.session.debugger.interrupted:
                self.woken.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.woken.wait(), due - now)
                due = min(due, time.monotonic())
            else:
                await asyncio.sleep(0)
