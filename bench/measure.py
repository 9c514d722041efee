"""Usage: measure.py RESULT PROGRAM [ARGUMENT...]. Runs the program, and writes its wall seconds, CPU seconds and peak KiB to RESULT.

Linux starts a program's peak of memory at that of the process which spawned it. This one stays small, as the harness does not.
"""

import os
import sys
import time


def main() -> int:
    result, *arguments = sys.argv[1:]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(arguments[0], arguments, os.environ), 0)
    seconds = time.perf_counter() - started
    with open(result, "w") as file:
        print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main())
