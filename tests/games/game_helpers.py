"""What several of the games' test files share."""

import subprocess

from helpers import CALCVM, Repl

from calcvm.repl.autosave import Autosaver


class GameProcess:
    """`calcvm play` in a process of its own. Call it with a line; it returns what that printed."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*CALCVM, "play", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __call__(self, line):
        # A remark follows the line, so that the remark's echo marks the end of the reply.
        print(line, "; over", sep="\n", file=self.process.stdin, flush=True)
        output = []
        echoes = 0
        while echoes < 2:
            printed = self.process.stdout.readline()
            assert printed, "the process has ended"
            output.append(printed)
            if printed.startswith("> "):
                echoes += 1
        return "".join(output[:-1])

    def kill(self):
        self.process.kill()
        self.process.communicate()


def autosaving_repl(language="en"):
    """Return a session that saves its games and statistics to the state folder."""
    repl = Repl(language)
    Autosaver(repl)
    return repl
