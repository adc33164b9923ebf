"""What a kind of child runs, and what it may touch."""

from msgspec import Struct

MAX_FILE_BYTES = 16 << 20
MAX_SCRATCH_BYTES = 64 << 20
MAX_SCRATCH_FILES = 2000


class Policy(Struct, frozen=True):
    """Children under equal policies share a fork server, so a policy holds nothing about one student.

    `entry` names a module with `prepare(setup)`, which runs once before confinement and returns the
    function that each child runs. That function has requests on descriptor 0, replies on 1, noise on 2,
    and its scratch folder as the working directory.
    """

    entry: str
    setup: bytes = b""
    read: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()  # exceptions below the folders in `read`
    memory_mb: int = 512
    # The child is trusted, and starts programs found under `read`, whose use is counted as its own.
    # Before one of those runs a student's code, it must give up that right.
    launches: bool = False
