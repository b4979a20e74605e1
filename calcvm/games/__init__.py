"""Games at the calculator.

It offers `Host`, `Start` and `GameProtocol`. Read it in this order: protocol, record, driver;
keyed, codemaker and codebreaker (games on the calculator); paper (games without it); start, host,
narrator. board, words, coach, stats and challenge each stand alone.
"""
