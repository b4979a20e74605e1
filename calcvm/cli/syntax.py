"""`calcvm syntax`: prints an editor's syntax file, or installs its files in a folder."""

import re
import zipfile
import zlib
from argparse import Namespace
from functools import partial
from pathlib import Path

from ..errors import CalcError
from ..files import read_file, writable_path, write_file
from ..folders import expand_home, make_folder
from ..language import one_line, tr
from ..output import say
from .colouring import sublime_files, textmate_files, vim_files, vsix_package
from .options import Parser, is_output_printed, refuse_together, write_output

# Each function returns the editor's files, relative path to text, with the syntax file first.
TEXT_EDITORS = {"textmate": textmate_files, "sublime": sublime_files, "vim": vim_files}
VS_CODE = "vscode"
VSIX_NAME = "calcvm.vsix"
# What differs between releases of our files: the version, and the patterns that are coloured.
_VARYING_PARTS = re.compile(
    r'"(version|match)": .*'  # in JSON
    r"|<key>match</key>\s*<string>.*"  # in a property list
    r"|(?<=syntax match )calc\w+ .*"  # in Vim's script
)


def options(parser: Parser) -> None:
    """Add the arguments of `calcvm syntax`: the editor, --into and --output."""
    editors = [*TEXT_EDITORS, VS_CODE]
    editor_help = tr("textmate suits JetBrains' editors")
    parser.add_argument("editor", nargs="?", choices=editors, default="textmate", help=editor_help)
    parser.add_text("--into", "PATH", tr("a folder to install it in"))
    parser.add_output()


def main(options: Namespace) -> int:
    """Install all of the editor's files under --into, or else output its syntax file; return 0."""
    refuse_together(options, "--into", "--output")
    if options.editor == VS_CODE:
        write_package(options)
        return 0
    files = TEXT_EDITORS[options.editor]()
    if options.into:
        install_files(files, expand_home(options.into, "HOME"))
    else:
        syntax_file, *_ = files.values()
        write_output(syntax_file, options)
    return 0


def install_files(files: dict[str, str], folder: Path) -> None:
    """Write each text to its relative path under `folder`, creating folders, and print the path.

    If a file of the user's is in the way of any, raise CalcError and write none.
    """
    for relative_path, text in files.items():
        with writable_path(folder / relative_path, partial(is_edition_of, text)):
            pass
    for relative_path, text in files.items():
        path = folder / relative_path
        make_folder(path.parent)
        write_file(path, text + "\n")
        say(one_line(str(path)))


def is_edition_of(text: str, path: Path) -> bool:
    """Return whether a file is this text of ours, as any release of calcvm wrote it."""
    try:
        return fixed_words(read_file(path)) == fixed_words(text)
    except CalcError:
        return False


def fixed_words(text: str) -> list[str]:
    return _VARYING_PARTS.sub("", text).split()


def write_package(options: Namespace) -> None:
    """Write VS Code's package to the --into folder or the --output file, and print its path."""
    if options.into:
        path = make_folder(expand_home(options.into, "HOME")) / VSIX_NAME
        write_file(path, vsix_package(), is_ours=is_our_package)
    elif not is_output_printed(options):
        path = Path(options.output)
        write_file(path, vsix_package())
    else:
        raise CalcError(tr("a package cannot be printed"), tr("add --into and a folder"))
    say(one_line(str(path)))


def is_our_package(path: Path) -> bool:
    """Return whether a file is a package of VS Code with our extension's manifest."""
    try:
        with zipfile.ZipFile(path) as package:
            manifest = package.read("extension/package.json").decode()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError):
        return False
    return fixed_words(manifest) == fixed_words(textmate_files()["package.json"])
