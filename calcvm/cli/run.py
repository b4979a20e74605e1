"""`calcvm run`: press keys and print the display."""

import time
from argparse import Namespace

from ..asm.keys import read_key_line
from ..calculator import DEFAULT_MAX_STEPS, Calculator, press_quietly
from ..errors import StepLimitError
from ..language import tr
from ..output import print_to_stderr, print_warning, say, say_json
from ..workbench.pace import Pacer
from ..workbench.profiler import Profiler
from . import FAILED
from .options import Parser, read_program_argument


def options(parser: Parser) -> None:
    """Declare the arguments of `calcvm run`."""
    parser.add_program()
    parser.add_argument(
        "--keys", metavar="KEYS", default="RTN RS", help=tr("the keys to press (default: RTN RS)")
    )
    parser.add_angle()
    parser.add_number("--max-steps", tr("instructions before giving up"), DEFAULT_MAX_STEPS)
    parser.add_seed()
    parser.add_flag("--real-speed", tr("run programs at the pace of the device"))
    parser.add_flag("--profile", tr("also show instructions and the device's seconds, by label"))
    parser.add_json()


def main(options: Namespace) -> int:
    """Load the program, press the keys and print the display, or JSON, and any profile.

    Return 0, or FAILED if it does not stop within --max-steps. The display is printed either way.
    """
    calc = Calculator(seed=options.seed)
    # --angle is applied twice, because loading may both run set-up code and move the switch.
    calc.angle = options.angle or calc.angle
    calc.load(read_program_argument(options))
    calc.angle = options.angle or calc.angle
    profiler = Profiler()
    if options.profile:
        calc.observers.append(profiler)
    if options.real_speed:
        calc.observers.append(Pacer(calc, time.sleep, speed=1))
    for warning in read_key_line(options.keys, calc.program).warnings:
        print_warning(warning)
    status = 0
    try:
        press_quietly(calc, options.keys, options.max_steps)
    except StepLimitError as error:
        print_to_stderr(
            ["calcvm: " + tr("{error}; it is at {where}", error=error, where=calc.where)]
        )
        status = FAILED
    profile = profiler.report(calc) if options.profile else []
    if options.json:
        say_json(calc.as_dict())
        print_to_stderr(profile)
    else:
        say(calc.display, *profile)
    return status
