"""`calcvm syntax`: colouring for editors, made from the table of spellings."""

import json
import plistlib
import re
from argparse import Namespace
from pathlib import Path

from .. import __version__
from ..asm.parser import USAGE
from ..asm.spelling import ALL_SPELLINGS
from ..files import existing, write_file
from ..language import tr
from ..machine.opcodes import TABLE, TAKES_REGISTER, Flow
from ..output import say
from .options import Parser, deliver, refuse_together

PREFIXES, REGISTERS = "FKК", "0-9A-EАВСДЕ"
GRAMMAR_PATH = "syntaxes/calc.tmLanguage.json"


def options(parser: Parser) -> None:
    help = tr("textmate suits VS Code and JetBrains' editors")
    parser.add_argument("editor", nargs="?", choices=EDITORS, default="textmate", help=help)
    parser.text("--into", "PATH", tr("a folder to install it in"))
    parser.output()


def main(options: Namespace) -> int:
    refuse_together(options, "--into", "--output")
    files = EDITORS[options.editor]()
    if not options.into:
        deliver(next(iter(files.values())), options)
        return 0
    for name, text in files.items():
        path = Path(options.into).expanduser() / name
        existing(path.parent)
        write_file(path, text + "\n")
        say(str(path))
    return 0


def words(jumps: bool, with_register: bool) -> list[str]:
    """Without F, К or a register. Russians often type x as the letter х."""
    spellings = [
        spelling
        for code, names in ALL_SPELLINGS.items()
        if (TABLE[code].flow is not Flow.NEXT, bool(TAKES_REGISTER[code])) == (jumps, with_register)
        for name in names
        for spelling in (name, name.replace("x", "х"), name.replace("K", "К"))
    ]
    return [word for word in dict.fromkeys(spellings) if not re.search(r'^\d$|["\\]', word)]


def grammar() -> dict[str, object]:
    def any_of(choices: list[str]) -> str:
        return f"(?:{'|'.join(map(re.escape, choices))})"

    def whole_word(pattern: str) -> str:
        return rf"(?i)(?<!\S)(?:{pattern})(?![^\s;])"

    def instructions(jumps: bool) -> str:
        alone, stems = any_of(words(jumps, False)), any_of(words(jumps, True))
        return whole_word(f"[{PREFIXES}]?{alone}|{stems}[{REGISTERS}]?|[{PREFIXES}]")

    patterns = {
        "comment.line": r"(;|//|(?<!\S)#).*",
        "string.quoted.double": '"[^"]*"',
        "keyword.other.directive": whole_word(any_of(list(USAGE))),
        "entity.name.function.label": r"(?<!\S)\w+:",
        "keyword.control": instructions(jumps=True),
        "support.function": instructions(jumps=False),
        "constant.numeric": whole_word("-?[0-9][0-9.,]*(e-?[0-9]+)?"),
    }
    rules = [{"name": f"{scope}.calc", "match": match} for scope, match in patterns.items()]
    return {"name": "calcvm", "scopeName": "source.calc", "fileTypes": ["calc"], "patterns": rules}


def textmate_files() -> dict[str, str]:
    """The grammar, and what makes its folder an extension."""
    package = {
        "name": "calcvm",
        "publisher": "calcvm",
        "version": __version__,
        "engines": {"vscode": "^1.50.0"},
        "contributes": {
            "languages": [{"id": "calc", "aliases": ["calcvm"], "extensions": [".calc"]}],
            "grammars": [
                {"language": "calc", "scopeName": "source.calc", "path": f"./{GRAMMAR_PATH}"}
            ],
        },
    }
    contents = {GRAMMAR_PATH: grammar(), "package.json": package}
    return {name: json.dumps(each, indent=1, ensure_ascii=False) for name, each in contents.items()}


def sublime_files() -> dict[str, str]:
    return {"calc.tmLanguage": plistlib.dumps(grammar()).decode().rstrip()}


def vim_files() -> dict[str, str]:
    def any_of(choices: list[str]) -> str:
        return r"\%(" + r"\|".join(choices) + r"\)"

    def whole_word(pattern: str) -> str:
        return rf'"\V\S\@<!\%({pattern}\)\[^ \t;]\@!"'

    def instructions(jumps: bool) -> str:
        alone, stems = any_of(words(jumps, False)), any_of(words(jumps, True))
        return whole_word(rf"\[{PREFIXES}]\={alone}\|{stems}\[{REGISTERS}]\=\|\[{PREFIXES}]")

    patterns = {
        "Number": r'"\S\@<!-\=\d[0-9.,]*\(e-\=\d\+\)\=[^ \t;]\@!"',
        "Function": instructions(jumps=False),
        "Statement": instructions(jumps=True),
        "PreProc": whole_word(any_of(list(USAGE))),
        "Identifier": r'"\S\@<!\k\+:"',
        "String": '/"[^"]*"/',
        "Comment": r'"\(;\|//\|\S\@<!#\).*"',
    }
    lines = ["scriptencoding utf-8", "syntax case ignore"]
    for group, pattern in patterns.items():
        lines += [
            f"syntax match calc{group} {pattern}",
            f"highlight default link calc{group} {group}",
        ]
    return {
        "syntax/calc.vim": "\n".join(lines),
        "ftdetect/calc.vim": "autocmd BufRead,BufNewFile *.calc set filetype=calc",
    }


EDITORS = {"textmate": textmate_files, "sublime": sublime_files, "vim": vim_files}
