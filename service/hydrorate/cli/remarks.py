"""What the commands say on standard error."""

import sys


def complain(message: str, code: int) -> int:
    print(f"hydrorate: {' '.join(message.splitlines())}", file=sys.stderr)
    return code
