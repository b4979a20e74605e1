"""`calcvm compare`: check a program against a reference, stop by stop, over many inputs.

The package offers `Comparison`, which plans and runs the check, `comparison_report`, and the
general-purpose `shrink`. Read it in this order:

    values      edge values, random values and simpler values of one input
    inputs      a template of keys with its inputs; a case is one value for each input
    chance      the random key's draws, as a reference sees them
    references  calling a Python function or generator, and reading its answers
    dialogues   what a dialogue and a turn are; it explains the whole scheme
    sampling    picking the moves of a random dialogue
    space       which dialogues are played, and in what order
    series      second games on the same calculator
    plan        how many cases are played
    pressing    pressing the turns' keys on the machine, in batches
    judging     whether the stops of one turn show what they must
    findings    counting what the judged turns show
    shrinking   from any failing case to a simpler one
    simplest    the search for a comparison's simplest mismatch
    comparison  the whole run
    caveats     what the run left unchecked, and its warnings
    report      the findings as text and as JSON
    api         `calcvm.compare`, the same check for pytest
"""
