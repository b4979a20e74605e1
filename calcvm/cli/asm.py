"""`calcvm asm`: convert a program to another format, or salvage a damaged listing."""

from argparse import Namespace

from ..asm.program import Program, model_named
from ..errors import CalcError
from ..formats.reader import read_text, read_text_and_name
from ..formats.salvage import salvage
from ..formats.writers import WRITERS, script_warnings, uses_trigonometry
from ..language import in_russian, tr
from ..output import check_legends_can_be_shown, print_to_stderr, print_warning
from . import FAILED
from .options import (
    Parser,
    is_output_printed,
    is_same_file,
    read_program_argument,
    warn_ignored,
    write_output,
)


def options(parser: Parser) -> None:
    """Add the arguments of `calcvm asm`: the program, --to, the output file and --salvage."""
    parser.add_program()
    parser.add_argument("--to", choices=WRITERS, help=tr("(default: {value})", value="hex"))
    parser.add_output()
    parser.add_flag("--salvage", tr("write source for a damaged listing, with each hole marked"))


def main(options: Namespace) -> int:
    """Convert the program, or salvage it if --salvage is given, and return the exit status.

    Raise CalcError if the output file is the program's own file.
    """
    if options.output and is_same_file(options.output, options.program):
        message = tr("{path} is the program itself", path=options.output)
        raise CalcError(message, tr("choose another name"))
    if options.salvage:
        return write_salvaged_source(options)
    write_converted_program(options)
    return 0


def write_converted_program(options: Namespace) -> None:
    """Read the program, and write it in the --to format (hex by default) to the file or stdout.

    Warn first if the format loses some of the set-up, or if an m61 script may not work on the
    replica. Raise CalcError if stdout cannot show the Russian legends of the format.
    """
    program = read_program_argument(options)
    output_format = options.to or "hex"
    warn_of_lost_setup(program, output_format)
    uses_legends = output_format == "table" or (output_format == "keys" and in_russian())
    if uses_legends and is_output_printed(options):
        check_legends_can_be_shown()
    text = WRITERS[output_format](program)
    if output_format == "m61":
        for warning in script_warnings(program, text):
            print_warning(warning)
    write_output(text, options)


def write_salvaged_source(options: Namespace) -> int:
    """Print a damaged listing's problems, and write source for it with each hole marked.

    A hole is a step that could not be read. A --to other than source is ignored with a warning.
    Return the exit status: FAILED if the listing has errors, and otherwise 0.
    """
    if options.to != "source":
        warn_ignored(options, "--to", "--salvage")
    model = model_named(options.model) if options.model else None
    text, name = read_text_and_name(options.program)
    source, diagnostics = salvage(text, name, model, options.layout)
    print_to_stderr(diagnostics)
    write_output(source, options)
    has_errors = any(diagnostic.severity == "error" for diagnostic in diagnostics)
    if has_errors:
        return FAILED
    warn_of_lost_setup(read_text(text, name, model, options.layout), "source")
    return 0


def warn_of_lost_setup(program: Program, output_format: str) -> None:
    """Print a warning if the format cannot hold all of the program's set-up.

    Only m61 holds more than presets, and hex holds not even those. The angle unit counts only
    for a program with trigonometry.
    """
    action_kinds = {action.kind for action in program.setup}
    if not uses_trigonometry(program):
        action_kinds.discard("angle")
    has_more_than_presets = bool(action_kinds - {"set"})
    if has_more_than_presets and output_format != "m61":
        print_warning(tr("only --to m61 keeps all the set-up of {name}", name=program.name))
    elif "set" in action_kinds and output_format == "hex":
        print_warning(tr("bytes alone leave out the presets of {name}", name=program.name))
