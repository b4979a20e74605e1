"""Programs as text: spellings, the assembler, magazine listings and output formats."""
