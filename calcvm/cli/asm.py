"""`calcvm asm`: convert a program."""

from argparse import Namespace

from ..asm.program import Program, model_named
from ..errors import CalcError
from ..formats.reader import text_and_name
from ..formats.salvage import salvage
from ..formats.writers import WRITERS, board_note, reads_the_switch
from ..language import in_russian, tr
from ..output import caution, check_legends_can_be_shown, warn
from . import FAILED
from .options import Parser, deliver, is_same_file, program_of, warn_ignored


def options(parser: Parser) -> None:
    parser.program()
    parser.add_argument("--to", choices=WRITERS, help=tr("(default: {value})", value="hex"))
    parser.output()
    parser.flag("--salvage", tr("write source for a damaged listing, with each hole marked"))


def main(options: Namespace) -> int:
    if options.output and is_same_file(options.output, options.program):
        raise CalcError(
            tr("{path} is the program itself", path=options.output), tr("choose another name")
        )
    if options.salvage:
        return mend(options)
    program, layout = program_of(options), options.to or "hex"
    warn_of_lost_setup(program, layout)
    if layout == "m61" and (note := board_note(program)):
        caution(note)
    if not options.output and (layout == "table" or (layout == "keys" and in_russian())):
        check_legends_can_be_shown()
    deliver(WRITERS[layout](program), options)
    return 0


def mend(options: Namespace) -> int:
    if options.to != "source":
        warn_ignored(options, "--to", "--salvage")
    model = model_named(options.model) if options.model else None
    source, diagnostics = salvage(*text_and_name(options.program), model, options.layout)
    warn(diagnostics)
    deliver(source, options)
    return FAILED if any(each.severity == "error" for each in diagnostics) else 0


def warn_of_lost_setup(program: Program, layout: str) -> None:
    kinds = {action.kind for action in program.setup}
    if not reads_the_switch(program):
        kinds.discard("angle")
    if layout != "m61" and kinds - {"set"}:
        caution(tr("only --to m61 keeps all the set-up of {name}", name=program.name))
    elif layout == "hex" and kinds:
        caution(tr("bytes alone leave out the presets of {name}", name=program.name))
