"""The `feeler` command, which is also `python -m feeler`."""

import signal
import sys

from feeler._native import run_command


def main() -> None:
    # Python's handler only sets a flag, which the command would never look at.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["feeler", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
