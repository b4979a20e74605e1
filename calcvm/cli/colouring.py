"""The editors' files for `calcvm syntax`, generated from the table of spellings.

VS Code, JetBrains' editors and Sublime Text read a TextMate grammar. Vim has a format of its own.
"""

import io
import json
import plistlib
import re
import zipfile
from collections.abc import Iterable

from .. import __version__
from ..asm.parser import DIRECTIVE_EXAMPLES
from ..asm.spelling import ALL_SPELLINGS
from ..machine.opcodes import TABLE, TAKES_REGISTER, Flow

# The insides of two character classes, with Latin and Cyrillic letters.
PREFIX_LETTERS = "FKК"
REGISTER_LETTERS = "0-9A-EАВСДЕ"
GRAMMAR_PATH = "syntaxes/calc.tmLanguage.json"


def instruction_spellings(*, control_flow: bool, takes_register: bool) -> list[str]:
    """Return the distinct spellings of one group of instructions, with no F, К or register added.

    The group is the instructions that do or do not affect the flow of control, and that do or do
    not take a register. Each spelling also comes with Cyrillic х or К, as Russians often type it.
    """
    spellings = []
    for opcode, names in ALL_SPELLINGS.items():
        affects_flow = TABLE[opcode].flow is not Flow.NEXT
        if affects_flow != control_flow or TAKES_REGISTER[opcode] != takes_register:
            continue
        for name in filter(fits_in_pattern, names):
            spellings += [name, name.replace("x", "х"), name.replace("K", "К")]
    return list(dict.fromkeys(spellings))


def fits_in_pattern(spelling: str) -> bool:
    """Return whether a spelling can go into an editor's regex for instructions.

    A digit cannot, as it is coloured as a number. Nor can a spelling with a `"` or a backslash.
    """
    return not spelling.isdecimal() and '"' not in spelling and "\\" not in spelling


# TextMate.


def textmate_any_of(words: Iterable[str]) -> str:
    """Return a TextMate regex that matches any one of the words literally."""
    return f"(?:{'|'.join(map(re.escape, words))})"


def textmate_whole_word(pattern: str) -> str:
    """Return a TextMate regex that matches `pattern` as a whole word, in any letter case.

    A word follows whitespace or starts the line, and ends at whitespace, a `;` or the line's end.
    """
    return rf"(?i)(?<!\S)(?:{pattern})(?![^\s;])"


def textmate_instructions(*, control_flow: bool) -> str:
    """Return a TextMate regex for the control-flow instructions, or for all the others.

    A word may have its F or К before it, or its register after it. A lone F or К matches too.
    """
    without_register = instruction_spellings(control_flow=control_flow, takes_register=False)
    taking_register = instruction_spellings(control_flow=control_flow, takes_register=True)
    alternatives = [
        f"[{PREFIX_LETTERS}]?{textmate_any_of(without_register)}",
        f"{textmate_any_of(taking_register)}[{REGISTER_LETTERS}]?",
        f"[{PREFIX_LETTERS}]",
    ]
    return textmate_whole_word("|".join(alternatives))


def textmate_grammar() -> dict[str, object]:
    """Return the TextMate grammar for .calc files, as data for JSON or a property list."""
    pattern_by_scope = {
        "comment.line": r"(;|//|(?<!\S)#).*",
        "string.quoted.double": '"[^"]*"',
        "keyword.other.directive": textmate_whole_word(textmate_any_of(DIRECTIVE_EXAMPLES)),
        "entity.name.function.label": r"(?<!\S)\w+:",
        "keyword.control": textmate_instructions(control_flow=True),
        "support.function": textmate_instructions(control_flow=False),
        "constant.numeric": textmate_whole_word("-?[0-9][0-9.,]*(e-?[0-9]+)?"),
    }
    rules = [{"name": f"{scope}.calc", "match": regex} for scope, regex in pattern_by_scope.items()]
    return {"name": "calcvm", "scopeName": "source.calc", "fileTypes": ["calc"], "patterns": rules}


def textmate_files() -> dict[str, str]:
    """Return the files of a VS Code extension, path to text: the grammar and its package.json."""
    manifest = {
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
    return {
        GRAMMAR_PATH: json.dumps(textmate_grammar(), indent=1, ensure_ascii=False),
        "package.json": json.dumps(manifest, indent=1, ensure_ascii=False),
    }


def sublime_files() -> dict[str, str]:
    """Return Sublime Text's one file, path to text: the TextMate grammar as a property list."""
    return {"calc.tmLanguage": plistlib.dumps(textmate_grammar()).decode().rstrip()}


# Vim. After \V only a backslash is special: \%( \) groups, \| separates alternatives, \[ ] is a
# character class, and \= makes the part before it optional.


def vim_any_of(words: Iterable[str]) -> str:
    """Return a Vim regex that matches any one of the words, for use after \\V."""
    return r"\%(" + r"\|".join(words) + r"\)"


def vim_whole_word(pattern: str) -> str:
    """Return a Vim regex, in double quotes, that matches `pattern` only as a whole word."""
    literal_mode = r"\V"
    word_start = r"\S\@<!"  # not after a character other than whitespace
    word_end = r"\[^ \t;]\@!"  # not before a character other than whitespace or `;`
    return rf'"{literal_mode}{word_start}\%({pattern}\){word_end}"'


def vim_instructions(*, control_flow: bool) -> str:
    """Return a quoted Vim regex for the control-flow instructions, or for all the others.

    A word may have its F or К before it, or its register after it. A lone F or К matches too.
    """
    without_register = instruction_spellings(control_flow=control_flow, takes_register=False)
    taking_register = instruction_spellings(control_flow=control_flow, takes_register=True)
    alternatives = [
        rf"\[{PREFIX_LETTERS}]\={vim_any_of(without_register)}",
        rf"{vim_any_of(taking_register)}\[{REGISTER_LETTERS}]\=",
        rf"\[{PREFIX_LETTERS}]",
    ]
    return vim_whole_word(r"\|".join(alternatives))


def vim_files() -> dict[str, str]:
    """Return Vim's files, path to text: the syntax script, and the one that detects .calc files."""
    # Where two patterns match at one place, Vim takes the later.
    pattern_by_group = {
        "Number": r'"\S\@<!-\=\d[0-9.,]*\(e-\=\d\+\)\=[^ \t;]\@!"',  # -2.5e3
        "Function": vim_instructions(control_flow=False),
        "Statement": vim_instructions(control_flow=True),
        "PreProc": vim_whole_word(vim_any_of(DIRECTIVE_EXAMPLES)),  # .reg
        "Identifier": r'"\S\@<!\k\+:"',  # loop:
        "String": '/"[^"]*"/',
        "Comment": r'"\(;\|//\|\S\@<!#\).*"',  # from ; or //, or from a # that starts a word
    }
    lines = ["scriptencoding utf-8", "syntax case ignore"]
    for group, pattern in pattern_by_group.items():
        lines.append(f"syntax match calc{group} {pattern}")
        lines.append(f"highlight default link calc{group} {group}")
    return {
        "syntax/calc.vim": "\n".join(lines),
        "ftdetect/calc.vim": "autocmd BufRead,BufNewFile *.calc set filetype=calc",
    }


# VS Code's package.

VSIX_CONTENT_TYPES = """\
<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
 <Default Extension=".json" ContentType="application/json"/>
 <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>"""
VSIX_MANIFEST = f"""\
<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
 <Metadata>
  <Identity Language="en-US" Id="calcvm" Version="{__version__}" Publisher="calcvm"/>
  <DisplayName>calcvm</DisplayName>
 </Metadata>
 <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
 <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/></Assets>
</PackageManifest>"""


def vsix_package() -> bytes:
    """Return the extension as a zip file, in the form that `code --install-extension` takes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", VSIX_CONTENT_TYPES)
        package.writestr("extension.vsixmanifest", VSIX_MANIFEST)
        for path, text in textmate_files().items():
            package.writestr(f"extension/{path}", text)
    return buffer.getvalue()
