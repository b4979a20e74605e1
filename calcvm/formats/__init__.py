"""Reads a program from a text in any common layout, and writes a program out as text.

The package offers `read_program` and `read_text` (reader.py), `salvage` (salvage.py) and `WRITERS`
(writers.py). Read it in this order:

1. Choosing the layout: reader is the entry point, spreadsheet joins broken rows, page strips markup
   and remarks, presets reads lines like `R3= 7`, rules picks the layout from the facts in surface,
   evidence and numbering, and layouts calls its reader. rules.py explains how the choice works.
2. Numbered listings: records splits the lines, story and zeros find the listing amid prose, columns
   gives each column its role, entries turns one step into a byte, and listing joins these stages.
3. The other layouts: hexdump, unnumbered, mkl, script and saved.
4. Writing: writers, which uses addresses (with pins, runs, hidden_jumps and leftovers), keying and
   comments, and then salvage.
5. about finds a program's instructions for its user, description reads those in a file beside it,
   and bundled and bundled_names have the bundled programs.
6. The set-up in those instructions: setup_lines finds it, setup_wording splits a line into clauses,
   and setup_clauses reads each as keys, with the help of setup_keys.

These words have one meaning throughout. The examples are from the line `04 | 57 | F x≠0 | again`.

    step    A position in program memory, which holds one byte. This line is for step 04.
    record  A step number and all that follows it, up to the next step number.
    field   The text between two separators: `57`, `F x≠0` and `again`.
    cell    What is printed for one instruction or one address: `F x≠0`.
    entry   The cell and the opcode of one step, either of which may be absent.
    remark  A comment, whether it follows a sign such as `;` or has a column: `again`.
    story   The prose above and below a numbered listing.
"""

LAYOUTS = ("source", "listing", "hex", "m61")  # those that a user can ask for, with --from
UNREADABLE_BYTE = 0x00  # stands in for a step that cannot be read, so that no other step moves
