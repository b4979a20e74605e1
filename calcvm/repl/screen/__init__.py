"""The full-screen front end, built on prompt_toolkit.

The calculator's face is at the top left, with a side pane beside it. Under them are the
transcript, the prompt and the bottom line. A pager can cover the face, the pane and the transcript.

Keys and clicks call methods of `Controls`, which hand work to the `Worker`. The worker runs it in
slices from the event loop, so the screen never blocks. Each frame is drawn afresh from the session
and the controls, as rows of styled fragments; a fragment that can be clicked carries its action.

Read the modules in this order:

    app         the layout, and the application's start and end
    controls    everything that a user can do
    draft       the line being edited, which in a game is the move
    bindings    the computer's keys
    worker      the queue of work

The others draw, with the helpers in `drawing` and `rows`:

    face, indicator, keypad         the calculator
    pictures                        which frames of a run are held, and so are bright
    panes                           which side pane is shown; a program's instructions
    startpage, startentries         the start page
    boardpane                       the board, with boardheading, boardscale and palette
    debugpane, codeview             the debugger
    pager                           a long text, or the start page, over the whole screen
    transcript                      what the session has printed
    offers                          the bottom line
"""
