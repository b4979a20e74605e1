"""The language: one notation for source, for a listing's cells and for a line of keys.

It offers `assemble`, `disassemble`, `parse_keys` and `Template`. Read it in this order:
grammar.lark, tree (what the grammar builds), spelling (the keyword table), keywords, parser,
program, assembler. Then directives and testlines; the warnings in names, fit and traps; and
semicolons, keys, template and disassembler.
"""
