"""A program against a reference, over many inputs: `calcvm compare`.

It offers `Comparison`, its `Report`, and `shrunk`. Read it in this order: inputs, references,
comparison, shrinking, report; api is the same for pytest.
"""
