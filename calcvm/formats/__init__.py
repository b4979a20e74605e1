"""Other people's layouts, in and out.

It offers `read_program`, `read_text`, `salvage` and `WRITERS`. Read it in this order: reader, page,
evidence, rules. Then a numbered listing's way: records, story, columns, listing. The other layouts
are hexdump, unnumbered, mkl, script and saved; writers, addresses, keying and salvage go the other
way. about finds a program's instructions, and shelf has the bundled programs.
"""
