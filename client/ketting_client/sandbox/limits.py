"""What a program in the sandbox may use, and the words for going over it."""

from dataclasses import dataclass

MB = 2**20
MEMORY_MB = 512


@dataclass(frozen=True)
class Limits:
    memory_mb: int = MEMORY_MB
    #: Processes and threads together.
    processes: int = 64
    #: What it may write, on top of the copy of its own files.
    scratch_mb: int = 16
    files: int = 10_000
    #: What it may print in one turn.
    output_mb: int = 1

    def exceeded(self, limit: str) -> str:
        """Word the limit that a program went over, to follow its name."""
        return {
            "memory": f"used more than {self.memory_mb} MB",
            "processes": f"started more than {self.processes} processes and threads",
            "scratch": f"wrote more than {self.scratch_mb} MB of files",
            "files": f"made more than {self.files} files",
            "output": f"printed more than {self.output_mb} MB",
            "pause": "went on running outside its own turn",
        }[limit]
