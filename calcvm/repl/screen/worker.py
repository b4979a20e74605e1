"""Doing the session's work in slices from the event loop, so that the screen never blocks.

A piece of `Work` is a generator. It does a short slice each time that it is advanced, and yields
the seconds to pause before the next one: 0 at full speed, and more at the device's pace.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from ..session import Session
from ..vocabulary import Work

FRAME_SECONDS = 0.1  # between two frames of a running program
FULL_SPEED_FRAME_SECONDS = 0.2  # longer, because drawing takes time from the program
VISIBLE_PAUSE_SECONDS = FRAME_SECONDS / 2  # a pause this long always gets a frame of its own
MAX_CATCH_UP_SECONDS = FRAME_SECONDS  # work that is late makes up no more than this
MAX_IMMEDIATE_SECONDS = 0.02  # work that takes longer goes on in the queue


def pause_then(seconds: float, work: Work) -> Work:
    """Yield a pause of `seconds`, and then do `work`."""
    yield seconds
    yield from work


class Worker:
    """A queue of work, done one piece at a time and in order."""

    def __init__(self, session: Session, redraw: Callable[[], None]) -> None:
        """Start idle. Queued work is done only while `serve` runs."""
        self.session = session
        self.redraw = redraw
        self.queue: deque[Work] = deque()  # the first piece is in progress
        self.wake_event = asyncio.Event()  # is set to end a wait for work, or a pause
        self.is_flash_frame = False  # alternates with each frame, so that the indicator flickers

    @property
    def is_busy(self) -> bool:
        """Whether any work is in progress or queued."""
        return bool(self.queue)

    @property
    def has_waiting_work(self) -> bool:
        """Whether any work is queued behind the piece in progress."""
        return len(self.queue) > 1

    def submit(self, work: Work) -> None:
        """Start the work at once if the worker is idle, and otherwise queue it.

        If it pauses or takes long, the rest of it is queued. Short work is finished before this
        returns, so that the next key sees its effects.
        """
        if self.is_busy:
            self.enqueue(work)
            return
        deadline = time.monotonic() + MAX_IMMEDIATE_SECONDS
        for pause in work:
            if pause or time.monotonic() > deadline:
                self.enqueue(pause_then(pause, work))
                return
        self.wake()  # the work may have ended the session, which `serve` must notice

    def enqueue(self, work: Work) -> None:
        """Put work at the end of the queue, and wake the worker if it was idle."""
        was_idle = not self.is_busy
        self.queue.append(work)
        if was_idle:
            self.wake()

    def drop_waiting_work(self) -> None:
        """Forget all the queued work but the piece in progress."""
        while self.has_waiting_work:
            self.queue.pop()

    def interrupt(self) -> None:
        """Ask the work in progress to stop, as Ctrl-C does, and cut short its pause."""
        self.session.debugger.interrupt()
        self.wake()

    def wake(self) -> None:
        """End the worker's current wait, whether for new work or for a pause to pass."""
        self.wake_event.set()

    def remaining_work(self) -> Work:
        """Return Work that takes each queued piece in turn and does it, for another front end."""
        while self.queue:
            yield from self.queue.popleft()

    async def serve(self) -> None:
        """Until the session ends, do queued work, redraw after each piece, and wait for more."""
        while not self.session.is_over:
            if self.queue:
                await self.run_to_end(self.queue[0])
                self.queue.popleft()
                self.redraw()
            else:
                self.wake_event.clear()
                await self.wake_event.wait()

    async def run_to_end(self, work: Work) -> None:
        """Do one piece of work, keeping its pauses and drawing frames along the way.

        The event loop gets a turn after every slice, and `is_flash_frame` is toggled at each frame.
        An interrupt or `wake` cuts a pause short.
        """
        resume_at = last_frame_at = time.monotonic()
        for pause in work:
            now = time.monotonic()
            # Each pause counts from the end of the last, so that many short ones add up exactly.
            resume_at = max(resume_at, now - MAX_CATCH_UP_SECONDS) + pause
            frame_seconds = FRAME_SECONDS if pause else FULL_SPEED_FRAME_SECONDS
            is_frame_due = now - last_frame_at >= frame_seconds
            if is_frame_due or pause >= VISIBLE_PAUSE_SECONDS:
                last_frame_at = now
                self.is_flash_frame = not self.is_flash_frame
                self.redraw()
            if resume_at > now and not self.session.debugger.interrupted:
                await self.sleep_unless_woken(resume_at - now)
                resume_at = min(resume_at, time.monotonic())  # if woken, forget the rest
            else:
                await asyncio.sleep(0)

    async def sleep_unless_woken(self, seconds: float) -> None:
        """Wait for `seconds`, or until `wake` is called."""
        self.wake_event.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.wake_event.wait(), seconds)
