"""1,000 simulated debates on COMPAS, side by side with five runs of `debate run compas`."""

import resource
import subprocess
import sys
import time

COMMANDS = {
    "5 runs of debate run": [["run", "compas"]] * 5,
    "1,000 debates": [["simulate", "compas", "--agent", "strongest", "--cases", "1000"]],
}


def seconds(commands: list[list[str]]) -> tuple[float, float]:
    """On the clock, and of processor time in all processes."""

    def processor() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.perf_counter(), processor()
    for arguments in commands:
        subprocess.run([sys.executable, "-m", "debate", *arguments], check=True, capture_output=True)
    return time.perf_counter() - started, processor() - used


if __name__ == "__main__":
    seconds([["run", "compas"]])  # So that neither pays for a cold cache.
    rounds = [[seconds(commands) for commands in COMMANDS.values()] for _ in range(3)]
    runs, debates = (min(timings) for timings in zip(*rounds, strict=True))
    for name, (clock, processor) in zip(COMMANDS, (runs, debates), strict=True):
        print(f"{name:22} {clock:5.1f} s on the clock, {processor:5.1f} s of processor time")
    print(f"{'Ratio':22} {debates[0] / runs[0]:5.2f}   {'':13} {debates[1] / runs[1]:5.2f}")
