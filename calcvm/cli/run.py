"""`calcvm run`: press keys and print the display."""

import time
from argparse import Namespace

from ..calculator import DEFAULT_MAX_STEPS, Calculator
from ..errors import StepLimitError
from ..language import tr
from ..output import say, say_json, warn
from ..workbench.pace import Pacer
from ..workbench.profiler import Profiler
from . import FAILED
from .options import Parser, program_of


def options(parser: Parser) -> None:
    """Declare the arguments of `calcvm run`."""
    parser.program()
    parser.add_argument(
        "--keys", metavar="KEYS", default="RTN RS", help=tr("the keys to press (default: RTN RS)")
    )
    parser.angle()
    parser.number("--max-steps", tr("instructions before giving up"), DEFAULT_MAX_STEPS)
    parser.seed()
    parser.flag("--real-speed", tr("run programs at the pace of the device"))
    parser.flag("--profile", tr("also show instructions and the device's seconds, by label"))
    parser.json()


def main(options: Namespace) -> int:
    """Load the program, press the keys and print the display. Return FAILED if it never stops."""
    calc = Calculator(seed=options.seed)
    calc.angle = options.angle or calc.angle  # for a set-up program, which runs as it is loaded
    calc.load(program_of(options))
    calc.angle = options.angle or calc.angle  # the option wins over a script's setting
    profiler = Profiler()
    if options.profile:
        calc.observers.append(profiler)
    if options.real_speed:
        calc.observers.append(Pacer(calc, time.sleep, speed=1))
    status = 0
    try:
        calc.press(options.keys, options.max_steps)
    except StepLimitError as error:
        warn(["calcvm: " + tr("{error}; it is at {where}", error=error, where=calc.where)])
        status = FAILED
    profile = profiler.report(calc) if options.profile else []
    if options.json:
        say_json(calc.as_dict())
        warn(profile)
    else:
        say(calc.display, *profile)
    return status
