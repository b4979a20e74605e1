"""Games at the calculator: Logika and its relatives, singly or in a match.

It offers `Host`, which runs the games of a session; `Start`, the options of a new game; and
`GameProtocol`, which says how any game program is played.

A *round* is the breaking of one code, and a *row* is one guess with its answer. The host gives each
round a *driver* for its mode of play. The driver turns the player's moves into keys and rows, and
queues events. The host then takes the events, and has the *narrator* tell them to the player.

Read it in this order:

- protocol, record, driver: the keys and displays of a game program, the saved data, the base class;
- twin, codemaker, codebreaker: the drivers of games on the calculator;
- paper: the drivers of games without the calculator;
- secrecy: what may be shown while the calculator holds a secret;
- start, host, narrator: starting games, running them, and telling what happens.

board, words, coach, stats and challenge can each be read alone.
"""
