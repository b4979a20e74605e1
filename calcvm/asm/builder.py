"""Turn lark's parse tree of one line into the classes of tree.py."""

import re
from itertools import chain
from typing import Any

from lark import Token, Transformer, v_args

from ..errors import Place
from . import tree
from .keywords import CodeToken, join_words
from .spelling import number_opcodes
from .tree import Item, Span, Statement


@v_args(inline=True)
class TreeBuilder(Transformer[Token, Any]):
    """The callbacks for grammar.lark: one attribute for each rule or named alternative.

    lark calls each with the rule's children, and with None for a missing [optional] part. Every
    rule for code returns a list, because a jump with its address makes two items.
    """

    def __init__(self, line: Span) -> None:
        super().__init__()
        self.source_line = line

    def __default_token__(self, token: Token) -> Span | CodeToken:
        """Return the CodeToken that a lark token carries, or else the token's span in the line."""
        if isinstance(token.value, CodeToken):
            return token.value
        start = token.start_pos or 0  # lark types it as optional, but a lexed token always has it
        return self.source_line.part(start, token.end_pos)

    def first_word_place(self) -> Place:
        """Return the place of the line's first character that is not a space."""
        indent = len(self.source_line.text) - len(self.source_line.text.lstrip())
        return self.source_line.part(indent).place

    # Whole lines.

    def code_line(self, labels: tuple[Span, ...], *children: Any) -> Statement:
        """Return the statement for a line of code. `children` are item lists, then the remark."""
        *item_lists, remark = children
        items = tuple(chain(*item_lists))
        return Statement(self.first_word_place(), labels, items=items, remark=remark)

    def directive_line(
        self, labels: tuple[Span, ...], directive: tree.Directive, remark: Span | None
    ) -> Statement:
        """Return the statement for a line that holds a directive and no code."""
        return Statement(self.first_word_place(), labels, directive=directive, remark=remark)

    def keys(self, *children: Any) -> list[Item]:
        """Return the items of a line of keys as one flat list, without the line's remark."""
        *item_lists, _remark = children
        return list(chain(*item_lists))

    def labels(self, *labels: Span) -> tuple[Span, ...]:
        """Return the labels without their colons."""
        return tuple(label.without_last_character() for label in labels)

    # Code.

    def operation(self, instruction: CodeToken, register: CodeToken | None = None) -> list[Item]:
        """Return one Operation, with its register, if any, as an operand still to be resolved."""
        word = instruction.span
        if register is None:
            return [tree.Operation(instruction.code, word.text, word.place)]
        text = join_words(word, register.span).text
        return [tree.Operation(instruction.code, text, word.place, operand=register.span)]

    def jump(self, instruction: CodeToken, address: CodeToken | None) -> list[Item]:
        """Return a Jump, followed by its Address if that is on the same line."""
        jump = tree.Jump(instruction.code, instruction.span.text, instruction.span.place)
        return [jump, *self.address(address)] if address else [jump]

    def address(self, token: CodeToken) -> list[Item]:
        """Return one Address, whose target is the token's address byte, or else a label's name."""
        word = token.span
        target = token.code[0] if token.code else word.name
        return [tree.Address((), word.text, word.place, target, target_place=word.place)]

    def number(self, token: CodeToken) -> list[Item]:
        """Return one Number, whose code is the keystrokes that type it."""
        return [tree.Number(token.code, token.span.text, token.span.place)]

    def name(self, token: CodeToken) -> list[Item]:
        """Return one Name, with no code yet, for a word that is no number or instruction."""
        return [tree.Name((), token.span.text, token.span.place)]

    def key(self, token: CodeToken) -> list[Item]:
        """Return one Keys item, for keys that are not a whole instruction."""
        return [tree.Keys(token.code, token.span.text, token.span.place)]

    def raw_bytes(self, *words: Span) -> list[Item]:
        """Return a Byte for each word after `.byte`. The assembler reads their values later."""
        return [tree.Byte((), word.text, word.place) for word in words]

    # Directives and breakpoints.

    def signed(self, sign: Span, factor: tree.Expression) -> tree.Expression:
        """Return `-factor` or `+factor`: as one Span if that is a number, else as `0 ± factor`.

        A negative number stays one Span, so that `.const a = -2.5` is a plain number and no
        formula. Its keystrokes then follow the way that it was written.
        """
        if isinstance(factor, Span) and number_opcodes(sign.text + factor.text):
            return sign._replace(text=sign.text + factor.text)
        zero = sign._replace(text="0")
        return tree.Arithmetic(zero, sign, factor)

    def list_line(self, name: Span, *numbers: Span) -> tree.ListLine:
        return tree.ListLine(name, numbers)

    def foreign_line(self, directive: Span, *arguments: Span) -> tree.ForeignLine:
        """Return the node for a directive that this language does not have."""
        return tree.ForeignLine(directive, arguments)

    def line_spot(self, word: Span) -> tree.Spot:
        """Return a breakpoint's location for `line 9` or `sum.calc:9`, with that line number."""
        last_number = re.findall("[0-9]+", word.text)[-1]
        return tree.Spot(word, line=int(last_number))

    # The children of these rules are exactly the fields of their classes.

    arithmetic = tree.Arithmetic
    array_line = tree.ArrayLine
    assignment = tree.Assignment
    at_line = tree.AtLine
    breakpoint = tree.BreakLine
    condition = tree.Condition
    constant_line = tree.ConstantLine
    expect_line = tree.ExpectLine
    game_line = tree.GameLine
    include_line = tree.IncludeLine
    keep_line = tree.KeepLine
    model_line = tree.ModelLine
    named_spot = tree.Spot
    press_line = tree.PressLine
    range_line = tree.RangeLine
    register_line = tree.RegisterLine
    setting_line = tree.SettingLine
    speed_line = tree.SpeedLine
    test_line = tree.TestLine
