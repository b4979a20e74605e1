"""The optimiser behind `calcvm squeeze`: it shortens a program without changing what a user sees.

It offers `job.squeeze`, which takes a `check.Checker`, and `report.build_report`.

How it works
------------
It is an abstract interpreter with propose-and-prove rewrites.

1. The contract says what must be preserved, and what may be assumed about the user.
2. Lowering turns the program into an intermediate form: a list of nodes in which every jump names
   a label, so that code can move. A program whose addresses cannot move is left alone.
3. The analysis finds, before each node, what is known of every slot of the machine's state (its
   abstract value), and which slots can still affect the user (liveness).
4. A rewrite proposes shorter code, and proves it: the old and the new nodes are executed
   symbolically from the same state, and must leave the same terms in every live slot.
5. A pass applies rewrites until none saves a step, analysing the program again after each change.
   Several orders of passes are tried, and the shortest result wins.
6. The result is written as source, assembled, and tested against the original on the real machine.
   If that fails, the later changes are left out.
7. The result and the original are executed symbolically side by side, to name for the report what
   the rewrites have given up.

What always holds
-----------------
- An intermediate form is never modified. A rewrite returns a new one, with one more Change.
- A rewrite is accepted only if it makes the program shorter, so every pass ends.
- The analysis errs on the safe side. It may miss a saving; it must not allow a visible change.
- The proofs do not rely on step 6, which is a second line of defence.

An "index" is a node's position in the list. A "step" is a byte of program memory, and a size is
counted in steps. A "kept" subroutine is one that a `.keep` line protects from change. A "flash"
is a step that puts a number on the indicator to be seen; `--allow pictures` gives those up.

Reading order
-------------
The data:       contract, intermediate.
One node:       slots, bounds, terms, symbolic.
A program:      analysis, and its parts: control_flow, values, liveness.
The way in:     lowering, indirect, flashes, results; causes says why a program is left alone.
The rewrites:   peephole, jumps, sharing, subroutines, presets, reach, counters; passes applies
                them.
The way out:    source, check, lockstep, moved, losses, job, report.
"""
