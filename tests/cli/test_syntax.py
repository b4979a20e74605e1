"""Colouring, as the editors themselves read it where they are installed."""

import json
import os
import plistlib
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from helpers import needs_unix

from calcvm.machine.opcodes import TABLE

LINE = "top: ИП1 Fx² хПА 12 RS КБП7 rest ; STO"
WORD_STARTS = [match.start() for match in re.finditer(r"\S+", LINE)]
TOKENISE = """
const fs = require("fs"), textmate = require("vscode-textmate"), onig = require("vscode-oniguruma");
const [folder, line] = process.argv.slice(1);
const entry = JSON.parse(fs.readFileSync(folder + "/package.json")).contributes.grammars[0];
const path = folder + "/" + entry.path;
const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const onigLib = onig.loadWASM(wasm).then(() => onig);
const loadGrammar = async () => textmate.parseRawGrammar(fs.readFileSync(path, "utf8"), path);
new textmate.Registry({onigLib, loadGrammar}).loadGrammar(entry.scopeName).then(grammar =>
    console.log(JSON.stringify(grammar.tokenizeLine(line, textmate.INITIAL).tokens)));
"""


def test_the_textmate_grammar_matches_every_instruction(cli):
    grammar = json.loads(cli("syntax").out)
    for name in {row.name for row in TABLE} - {""}:
        assert any(re.fullmatch(rule["match"], name.lower()) for rule in grammar["patterns"])


def test_sublime_gets_the_same_grammar_as_a_property_list(cli):
    grammar = json.loads(cli("syntax").out)
    assert plistlib.loads(cli("syntax", "sublime").out.encode()) == grammar


@pytest.mark.slow
@pytest.mark.skipif("NODE_PATH" not in os.environ, reason="needs vscode-textmate, as in .ci/run")
def test_vs_codes_tokeniser_loads_the_extension(cli):
    cli("syntax", "--into", "extensions/calcvm")
    tokens = json.loads(
        subprocess.check_output(["node", "-e", TOKENISE, "extensions/calcvm", LINE])
    )
    scopes = [
        token["scopes"][-1].split(".")[0]
        for start in WORD_STARTS
        for token in tokens
        if token["startIndex"] <= start < token["endIndex"]
    ]
    expected = "entity support support support constant keyword keyword source comment comment"
    assert scopes == expected.split()


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_vim_colours_a_file_once_the_syntax_is_installed(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    cli("syntax", "vim", "--into", "~/.vim")
    Path("a.calc").write_text(LINE, "utf-8")
    columns = [len(LINE[:start].encode()) + 1 for start in WORD_STARTS]
    names = f"map({columns}, 'synIDattr(synID(1, v:val, 1), \"name\")')"
    commands = ["-c", f"call writefile({names}, 'groups')", "-c", "quit"]
    subprocess.run(["vim", "--not-a-term", "a.calc", *commands], capture_output=True)
    groups = [name.removeprefix("calc") or "-" for name in Path("groups").read_text().splitlines()]
    expected = "Identifier Function Function Function Number Statement Statement - Comment Comment"
    assert groups == expected.split()


@pytest.mark.parametrize(
    ("editor", "name"),
    [
        ("textmate", "package.json"),
        ("textmate", "syntaxes/calc.tmLanguage.json"),
        ("vim", "ftdetect/calc.vim"),
        ("sublime", "calc.tmLanguage"),
        ("vscode", "calcvm.vsix"),
    ],
)
def test_a_file_of_the_users_is_not_replaced_and_nothing_is_written(cli, editor, name):
    own_file = Path("project", name)
    own_file.parent.mkdir(parents=True)
    own_file.write_text('{"name": "calcvm"}')
    assert "holds something else" in cli("syntax", editor, "--into", "project").err
    assert own_file.read_text() == '{"name": "calcvm"}'
    assert [path for path in Path("project").rglob("*") if path.is_file()] == [own_file]


@pytest.mark.parametrize("editor", ["textmate", "vim", "sublime", "vscode"])
def test_an_earlier_releases_files_are_replaced(cli, monkeypatch, editor):
    with monkeypatch.context() as earlier:
        earlier.setattr("calcvm.cli.colouring.__version__", "0.2.0")
        earlier.setattr("calcvm.cli.colouring.DIRECTIVE_EXAMPLES", [".reg"])
        cli("syntax", editor, "--into", "editor")
    assert cli("syntax", editor, "--into", "editor").status == 0


def test_vs_codes_package_holds_the_extension(cli):
    cli("syntax", "vscode", "--into", ".")
    with zipfile.ZipFile("calcvm.vsix") as package:
        manifest = json.loads(package.read("extension/package.json"))
        grammar_path = manifest["contributes"]["grammars"][0]["path"].removeprefix("./")
        assert json.loads(package.read(f"extension/{grammar_path}"))["scopeName"] == "source.calc"
    assert "--into" in cli("syntax", "vscode").err


@pytest.mark.parametrize("editor", ["vim", "vscode"])
@needs_unix
def test_a_tilde_that_names_no_user_is_an_ordinary_name(cli, editor):
    assert cli("syntax", editor, "--into", "~nosuchuser").status == 0
    assert Path("~nosuchuser").is_dir()


def test_nothing_is_installed_under_a_home_that_there_is_not(cli, monkeypatch):
    monkeypatch.setattr("os.path.expanduser", lambda path: path)
    run = cli("syntax", "vim", "--into", "~/.vim")
    assert "there is no home folder" in run.err
    assert not Path("~").exists()


@needs_unix
def test_a_folders_name_cannot_forge_a_line(cli):
    assert "\nFORGED" not in cli("syntax", "vim", "--into", "v\nFORGED").out
