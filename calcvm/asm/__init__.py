"""The .calc language: one notation for source, for a listing's cells and for a line of keys.

The entry points are `assembler.assemble`, `disassembler.disassemble`, `keys.parse_keys` and
`template.Template`. Read the package in this order:

1. Text to a tree: grammar.lark, tree (the classes that the grammar builds), spelling (every name
   of every key), keywords (the lexer for code), parser and builder.
2. The tree to a Program: program, assembler, symbols, then directives and testlines.
3. The checks on a Program: names, remarks, fit, and the package traps.
4. Lines of keys: keys, which uses clauses, printed and key_numbers; prose and semicolons, which
   tell keys from words; and template.
5. Bytes back to a tree: disassembler.

numbers, formulas and registers read the numbers, arithmetic and register names in directives.

An *item* is one piece of code, such as an instruction or a number. A *step* is the index of a byte
in the program. An *address* is the byte that names a step in a jump: step 104 has the address A4.
A *legend* is what the device prints on or beside a key. A *remark* is a comment.
"""
