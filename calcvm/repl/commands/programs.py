"""Programs and sessions, in and out of files."""

import os
from pathlib import Path

from ...errors import CalcError
from ...files import bundled, read_file, write_file
from ...formats.saved import program_in
from ...formats.shelf import bundled_name, instructions_of, spoken_name, summary_of, title_of
from ...formats.writers import board_note, to_m61, to_source, to_table
from ...language import phrase, tr
from ...output import command_line
from .. import saving
from ..pasting import Paste
from ..session import Question, Session
from ..vocabulary import command

EXPORTS = {".calc": to_source, ".m61": to_m61}


def path_of(argument: str) -> str:
    path = argument.strip("\"'")
    if not path or path == "-":
        raise CalcError(tr("name a file after the command"))
    return os.path.expanduser(path) if "\0" not in path else path


@command("programs", "программы", "", phrase("list the bundled programs"), is_live=True)
def list_programs(session: Session, argument: str) -> None:
    width = max(len(spoken_name(name)) for name in bundled())
    lines = [f"{spoken_name(name):{width}}  {summary_of(name)}" for name in bundled()]
    session.show_text([*lines, tr("load NAME opens one, and play NAME starts a game.")])


@command(
    "load", "открыть", phrase("PROGRAM"), phrase("load a file or a bundled program"), is_final=True
)
def load(session: Session, argument: str) -> None:
    path = path_of(argument)
    session.load_file(path if os.path.isfile(path) else bundled_name(path) or path)


@command("about", "описание", "", phrase("the program's instructions"), is_live=True)
def about(session: Session, argument: str) -> None:
    program = session.calc.program
    if not program.code:
        raise CalcError(tr("no program is loaded"), tr("programs lists some"))
    none = tr("{name} has no instructions.", name=title_of(program))
    session.show_text(instructions_of(program) or [none])


@command(
    "reload", "перечитать", "", phrase("load it again, and keep the breakpoints"), is_final=True
)
def reload(session: Session, argument: str) -> None:
    if not session.source:
        raise CalcError(tr("no file has been loaded yet"))
    session.load_file(session.source, session.layout)
    for number, point in enumerate(session.debugger.breakpoints, 1):
        if point.where and point.step is None:
            text = phrase("Breakpoint {number} ({point}) has no place in the program now.")
            session.say(tr(text, number=number, point=point))


@command("paste", "вставить", "", phrase("read a listing, up to a line that says end"))
def paste(session: Session, argument: str) -> None:
    session.paste = Paste(until_end=True)
    session.say(tr("Paste the program, then type end."))


@command("export", "экспорт", phrase("FILE"), phrase("write memory as .calc, .m61 or a table"))
def export(session: Session, argument: str) -> None:
    path = Path(path_of(argument))
    program = program_in(session.calc.saved(), path.name)
    if not program.code:
        raise CalcError(tr("memory is empty, so there is nothing to export"))
    if session.host.hides_registers:
        raise CalcError(tr("the registers hold the secret; peek shows them"))
    text = EXPORTS.get(path.suffix.lower(), to_table)(program)

    def write() -> None:
        write_file(path, text + "\n")
        session.note_filed()
        if path.suffix.lower() == ".m61" and (note := board_note(program)):
            session.complain(f"{tr('warning')}: {note}")
        session.say(
            tr("Written to {path}: {count:step|steps}.", path=path, count=len(program.code))
        )

    if os.path.isfile(path) and os.path.getsize(path):
        session.say(tr("{path} exists. Replace it? Type yes or no.", path=path))
        session.question = Question({"yes": write})
    else:
        write()


@command("save", "сохранить", phrase("FILE"), phrase("save machine, program and game"))
def save(session: Session, argument: str) -> None:
    saving.save(session, Path(path_of(argument)))
    session.note_filed()
    command = command_line("--restore", path_of(argument))
    session.say(tr("Saved. To go on later: {command}", command=command))


@command(
    "restore",
    "восстановить, загрузить",
    phrase("FILE"),
    phrase("go on with a saved session"),
    is_final=True,
)
def restore_or_load(session: Session, argument: str) -> None:
    """To a Russian, the older word for this means load."""
    path = path_of(argument)
    if os.path.isfile(path):
        is_program = read_file(path).lstrip()[:1] not in ("{", "[", "")
    else:
        is_program = bool(bundled_name(path))
    if is_program:
        load.action(session, argument)
    else:
        restore(session, argument)
        show_where_things_stand(session)


def restore(session: Session, argument: str) -> None:
    saving.restore(session, Path(path_of(argument)))
    session.note_filed()
    session.say(tr("Restored {path}.", path=argument))


def show_where_things_stand(session: Session) -> None:
    if session.host.driver:
        session.host.recap()
    else:
        session.show_display()
