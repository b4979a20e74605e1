"""The full screen.

Read it in this order: app (the parts and their life), controls (what a user can do), draft (the
move in hand), bindings, worker. The rest draw: face, indicator and keypad; panes, boardpane and
debugpane; reader and menu; transcript; offers.
"""
