"""The commands that move programs and sessions in and out of files."""

import os
from dataclasses import replace
from pathlib import Path

from ...asm.program import Program
from ...calculator import Calculator
from ...errors import CalcError
from ...files import bundled_programs, read_file, write_file
from ...formats.bundled import about_paragraphs, bundled_summary, program_title
from ...formats.bundled_names import find_bundled_name, localized_program_name
from ...formats.saved import is_edit_of, names_missing_register, program_from_saved_calculator
from ...formats.writers import (
    has_declarations,
    script_warnings,
    to_editable_source,
    to_m61,
    to_table,
)
from ...games.start import find_game_program
from ...language import phrase, tr
from ...output import command_line
from .. import kept, saving
from ..pasting import Paste
from ..paths import parse_path
from ..question import Question
from ..session import Session
from ..vocabulary import Work, command, parse_count

WRITERS_BY_SUFFIX = {".calc": to_editable_source, ".m61": to_m61}  # any other suffix gets a table


@command("programs", "программы", "", phrase("list the programs, and what is kept"), is_live=True)
def list_programs(session: Session, argument: str) -> None:
    """Open the screen's start page, or print the bundled programs and then what is kept."""
    if session.front.open_start_page:
        session.front.open_start_page()
    else:
        session.show_text([*bundled_program_lines(), *kept_lines(session)])


def bundled_program_lines() -> list[str]:
    """Return a line with each bundled program's name and summary, and one on how to open them."""
    width = max(len(localized_program_name(name)) for name in bundled_programs())
    lines = [
        f"{localized_program_name(name):{width}}  {bundled_summary(name)}"
        for name in bundled_programs()
    ]
    return [*lines, tr("load NAME opens one, and play NAME starts a game.")]


def kept_lines(session: Session) -> list[str]:
    """Return a numbered line for each kept game or calculator, under a heading; or no lines."""
    lines = []
    for number, file in enumerate(kept.resumable(session), 1):
        title, detail = kept.summarise(file.path)
        lines.append(f"{number:2}  {title}: {detail} ({file.date})")
    if not lines:
        return []
    return ["", tr("Kept, newest first; resume N goes on with one:"), *lines]


@command(
    "resume",
    "вернуться",
    "[N]",
    phrase("go on with the newest kept game or calculator, or the Nth"),
    discards_memory=True,
)
def resume_kept(session: Session, argument: str) -> None:
    """Resume what `programs` lists under this number, by default 1, and show where it stands."""
    number = parse_count(argument)
    files = kept.resumable(session)
    if not files:
        raise CalcError(tr("no other game or calculator is kept"))
    if number > len(files):
        message = tr("nothing is kept under number {number}", number=number)
        raise CalcError(message, tr("programs lists what is kept"))
    resume_file(session, files[number - 1].path)


def resume_file(session: Session, path: Path) -> None:
    """Go on with the autosave at this path, and show where it stands."""
    session.keeper.resume(path)
    if not session.host.driver:
        session.say(tr("The calculator is as you left it."))
    show_game_or_display(session)


@command(
    "load",
    "открыть",
    phrase("PROGRAM"),
    phrase("load a file or a bundled program"),
    discards_memory=True,
)
def load_program(session: Session, argument: str) -> None:
    """Load the named file, or if there is no such file, the bundled program of that name."""
    source = parse_path(argument)
    if not os.path.isfile(source):
        source = find_bundled_name(source) or source
    session.load_file(source)


@command("about", "описание", "", phrase("the program's instructions"), is_live=True)
def show_instructions(session: Session, argument: str) -> None:
    """Print the loaded program's instructions for its user, or say that it has none.

    Raise CalcError if no program is loaded.
    """
    program = session.calc.program
    if not program.code:
        raise CalcError(tr("no program is loaded"), tr("programs lists some"))
    paragraphs = about_paragraphs(program)
    if paragraphs:
        session.show_text(paragraphs)
    else:
        session.show_text([tr("{name} has no instructions.", name=program_title(program))])


@command("setup", "подготовка", "", phrase("fill the registers as its description says"))
def set_up_program(session: Session, argument: str) -> Work:
    """Press the set-up in the loaded program's description. Raise CalcError if there is none."""
    from ..setting_up import SetupRun

    if not session.calc.program.code:
        raise CalcError(tr("no program is loaded"), tr("programs lists some"))
    setup = session.status.setup
    if setup is None:
        message = tr("no line of the description fills a register or sets the switch")
        raise CalcError(message, tr("about shows the description"))
    return SetupRun(session, setup).start()


@command(
    "reload",
    "перечитать",
    "",
    phrase("load it again, and keep the breakpoints"),
    discards_memory=True,
)
def reload_program(session: Session, argument: str) -> None:
    """Load the last file again, and name each breakpoint whose place is gone from it.

    In a game, a new game starts with the program as it is now.
    """
    if not session.source:
        raise CalcError(tr("no file has been loaded yet"))
    if session.host.driver:
        start = session.host.options_for_replay(seed=None)
        session.start_game(replace(start, program=read_game_program(session, session.source)))
    else:
        session.load_file(session.source, session.layout)
    for number, point in enumerate(session.debugger.breakpoints, 1):
        has_lost_its_place = point.where and point.step is None
        if has_lost_its_place:
            message = phrase("Breakpoint {number} ({point}) has no place in the program now.")
            session.say(tr(message, number=number, point=point))


def read_game_program(session: Session, source: str) -> Program:
    """Return the program of a bundled game or of a file, for any model that the user chose."""
    model = session.calc.named_model
    return find_game_program(source, model.name if model else None)


@command("paste", "вставить", "", phrase("read a listing, up to a line that says end"))
def start_paste(session: Session, argument: str) -> None:
    """Have the session collect the next lines as a program, up to one that says `end`."""
    session.paste = Paste(until_end=True)
    session.say(tr("Paste the program, then type end."))


@command("export", "экспорт", phrase("FILE"), phrase("write memory as .calc, .m61 or a table"))
def export_program(session: Session, argument: str) -> None:
    """Write memory, with the registers as presets, to a file in the format of its suffix.

    Ask before replacing a file that is not empty. Raise CalcError if memory is empty, or if the
    registers hold a game's secret.
    """
    path = Path(parse_path(argument))
    program = program_from_saved_calculator(session.calc.saved(), path.name)
    if not program.code:
        raise CalcError(tr("memory is empty, so there is nothing to export"))
    session.secrecy.check_contents_may_be_shown()
    suffix = path.suffix.lower()
    writer = WRITERS_BY_SUFFIX.get(suffix, to_table)
    text = writer(program)

    def write_export() -> None:
        """Write the file, mark memory as saved, and say so, after any warnings."""
        write_file(path, text + "\n")
        session.mark_memory_saved()
        warnings = script_warnings(program, text) if suffix == ".m61" else []
        for warning in [*warnings, *describe_losses(session.calc, program, suffix)]:
            session.warn(warning)
        step_count = len(program.code)
        session.say(tr("Written to {path}: {count:step|steps}.", path=path, count=step_count))

    if os.path.isfile(path) and os.path.getsize(path) > 0:
        session.say(tr("{path} exists. Replace it? Type yes or no.", path=path))
        session.question = Question({"yes": write_export})
    else:
        write_export()


def describe_losses(calc: Calculator, exported: Program, suffix: str) -> list[str]:
    """Return a warning for each kind of thing that the loaded program declares and a file lacks."""
    loaded = calc.program
    memory = bytes(calc.state.memory)
    warnings = []
    has_more_than_steps = loaded.about or loaded.labels or has_declarations(loaded)
    if names_missing_register(loaded):
        message = phrase("{name} names RE, which this model lacks, so only its steps are written")
        warnings.append(tr(message, name=program_title(loaded)))
    elif has_more_than_steps and not is_edit_of(memory, loaded):
        message = phrase(
            "memory now holds another program, so the description, labels, directives and tests "
            "of {name} are left out"
        )
        warnings.append(tr(message, name=program_title(loaded)))
    elif has_declarations(exported) and suffix != ".calc":
        warnings.append(tr("only a .calc file keeps the program's directives and tests"))
    changed = [
        f"R{register:X}"
        for register, number in loaded.presets.items()
        if exported.presets.get(register) != number
    ]
    if changed:
        message = phrase(
            "{registers}: the file has the present value, and not the program's preset"
        )
        warnings.append(tr(message, registers=", ".join(changed)))
    return warnings


@command("save", "сохранить", phrase("FILE"), phrase("save machine, program and game"))
def save_session(session: Session, argument: str) -> None:
    """Save the session to the named file, mark memory as saved, and print how to restore it."""
    path = parse_path(argument)
    saving.save(session, Path(path))
    session.mark_memory_saved()
    session.say(tr("Saved. To go on later: {command}", command=command_line("--restore", path)))


@command(
    "restore",
    "восстановить, загрузить",
    phrase("FILE"),
    phrase("go on with a saved session"),
    discards_memory=True,
)
def restore_or_load(session: Session, argument: str) -> None:
    """Restore a saved session and show where it stands; or, given a program, load that.

    A dragged file of either kind comes here, and the alias загрузить also means "load".
    """
    if names_a_program(parse_path(argument)):
        load_program.action(session, argument)
    else:
        restore_session(session, argument)
        show_game_or_display(session)


def names_a_program(path: str) -> bool:
    """Return whether the path is a bundled program's name, or a file neither blank nor JSON."""
    if not os.path.isfile(path):
        return bool(find_bundled_name(path))
    text = read_file(path).lstrip()
    looks_like_json = text.startswith(("{", "["))
    return text != "" and not looks_like_json


def restore_session(session: Session, argument: str) -> None:
    """Restore the saved session in the named file, mark memory as saved, and say so."""
    saving.restore(session, Path(parse_path(argument)))
    session.mark_memory_saved()
    session.say(tr("Restored {path}.", path=argument))


def show_game_or_display(session: Session) -> None:
    """Print where the game stands, if one is on, and otherwise the calculator's display."""
    if session.host.driver:
        session.host.show_recap()
    else:
        session.status.show_display()
