"""`calcvm syntax`: a syntax file for editors, made from the opcode table."""

import json
import re
from argparse import Namespace

from ..asm.parser import USAGE
from ..asm.spelling import name_of
from ..language import tr
from ..machine.opcodes import TABLE, Flow
from .options import Parser, deliver


def options(parser: Parser) -> None:
    help = tr("textmate suits VS Code, Sublime Text and JetBrains' editors")
    parser.add_argument(
        "editor", nargs="?", choices=("textmate", "vim"), default="textmate", help=help
    )
    parser.output()


def main(options: Namespace) -> int:
    deliver(vim() if options.editor == "vim" else textmate(), options)
    return 0


def words(jumps: bool) -> list[str]:
    """Our names and the device's legends, without their registers."""
    rows = [row for row in TABLE if row.name and (row.flow is not Flow.NEXT) == jumps]
    legends = [word for row in rows for word in str(name_of(row.code, legend=True)).split()]
    return [
        word for word in dict.fromkeys([row.name for row in rows] + legends) if not word.isdigit()
    ]


def textmate() -> str:
    def any_of(choices: list[str]) -> str:
        return rf"(?i)(?<!\S)({'|'.join(map(re.escape, choices))})(?![^\s;])"

    patterns = {
        "comment.line": r"(;|(?<!\S)#).*",
        "string.quoted.double": '"[^"]*"',
        "keyword.other.directive": any_of(list(USAGE)),
        "entity.name.function.label": r"(?<!\S)\w+:",
        "keyword.control": any_of(words(jumps=True)),
        "support.function": any_of(words(jumps=False)),
        "constant.numeric": r"(?i)(?<!\S)-?[0-9][0-9.,]*(e-?[0-9]+)?(?![^\s;])",
    }
    rules = [{"name": f"{scope}.calc", "match": match} for scope, match in patterns.items()]
    grammar = {"name": "calcvm", "scopeName": "source.calc", "fileTypes": ["calc"]}
    return json.dumps(grammar | {"patterns": rules}, indent=1, ensure_ascii=False)


def vim() -> str:
    def any_of(choices: list[str]) -> str:
        return r'"\V\S\@<!\(' + r"\|".join(choices) + r'\)\[^ \t;]\@!"'

    patterns = {
        "Number": r'"\S\@<!-\=\d[0-9.,]*\(e-\=\d\+\)\=[^ \t;]\@!"',
        "Function": any_of(words(jumps=False)),
        "Statement": any_of(words(jumps=True)),
        "PreProc": any_of(list(USAGE)),
        "Identifier": r'"\S\@<!\k\+:"',
        "String": '/"[^"]*"/',
        "Comment": r'"\(;\|\S\@<!#\).*"',
    }
    lines = ["syntax case ignore"]
    for group, pattern in patterns.items():
        lines += [
            f"syntax match calc{group} {pattern}",
            f"highlight default link calc{group} {group}",
        ]
    return "\n".join(lines)
