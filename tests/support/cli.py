import os
import subprocess
import sys
from itertools import takewhile


def vidcause(*words, fails=False, program=(sys.executable, "-m", "vidcause.cli"), **options):
    """Run the command, check that it succeeds (or fails), and return all that it printed."""
    command = [*map(str, [*program, *words])]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert bool(done.returncode) == fails, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


def read_status(output):
    """The counts in the table of `vidcause status`, by category and column. A dash is None."""
    header, *rows = (line.split() for line in takewhile(bool, output[output.index("category ") :].splitlines()))
    return {
        row[0]: {
            column: None if cell == "-" else int(cell.replace(",", ""))
            for column, cell in zip(header[1 : -1 - (row[0] == "total")], row[1:], strict=False)
        }
        for row in rows
    }


def status(directory):
    return read_status(vidcause("status", "--directory", directory))


def demo_encoder():
    """Options for the demo: the default encoder, unless VIDCAUSE_TEST_ENCODER names a cheaper one."""
    encoder = os.environ.get("VIDCAUSE_TEST_ENCODER")
    return ["--config", f"encoder={encoder}"] if encoder else []
