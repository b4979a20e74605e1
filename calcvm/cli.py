"""Commands to exit codes. Each imports what it needs, so that the small ones start quickly."""

import os
import sys
from argparse import Namespace
from importlib import import_module

from . import arguments
from .asm.reader import read_program
from .asm.writers import WRITERS
from .calculator import Calculator
from .errors import CalcError, StepLimitError
from .output import complain, say, say_json, tolerate_any_encoding, warn
from .workbench.profiler import Profiler

FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141

MODULES = {
    "repl": ".terminal.command",
    "play": ".terminal.command",
    "test": ".workbench.command",
    "verify": ".verify.command",
    "solve": ".logika.command",
}


def main(words: list[str] | None = None) -> int:
    tolerate_any_encoding()
    options = arguments.parse(sys.argv[1:] if words is None else words)
    try:
        if options.command in MODULES:
            return int(import_module(MODULES[options.command], __package__).main(options))
        return run(options) if options.command == "run" else convert(options)
    except CalcError as error:
        complain(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        return PIPE_CLOSED


def run(options: Namespace) -> int:
    program = read_program(options.program)
    warn(program.warnings)
    watched = options.profile or options.real_speed
    calc = (Profiler if watched else Calculator)(options.angle or "rad", options.seed)
    calc.load(program)
    calc.angle = options.angle or calc.angle  # the option wins over a script's setting
    if isinstance(calc, Profiler):
        calc.real_speed = options.real_speed
    status = 0
    try:
        calc.press(options.keys, options.max_steps)
    except StepLimitError as error:
        warn([f"calcvm: {error}; it is at {calc.where}"])
        status = FAILED
    if options.json:
        say_json(calc.as_dict())
    else:
        say(calc.display)
    if isinstance(calc, Profiler) and options.profile:
        warn(calc.profile()) if options.json else say(*calc.profile())
    return status


def convert(options: Namespace) -> int:
    program = read_program(options.program)
    warn(program.warnings)
    if program.setup and options.to != "m61":
        warn([f"calcvm: warning: only --to m61 keeps the set-up in {program.name}"])
    say(WRITERS[options.to](program))
    return 0
