"""A program against a reference, stop by stop, over many inputs: `calcvm compare`.

It offers `Comparison`, its `Report`, and `shrunk`. Read it in this order: inputs, references,
dialogues, pressing, judging, comparison, shrinking, report; api is the same for pytest.
"""
