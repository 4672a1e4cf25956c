"""Serve the report on this computer, with pages where answers are confirmed and corrected. Ctrl+C ends it."""

import getpass
import os
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from waitress import create_server

from vidcause.cli.workdir import add_workdir_arguments
from vidcause.config.reading import enter_workdir
from vidcause.errors import UserError
from vidcause.files import read_record
from vidcause.paths import MARKER
from vidcause.review.access import user_key
from vidcause.review.app import create_app

HOST, PORT = "127.0.0.1", 8642
THREADS = 24  # each video that plays holds one


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"default: {PORT}, or any free one if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_workdir_arguments(parser)


def main(arguments: Namespace) -> None:
    config = enter_workdir(arguments.directory, arguments.configfile)
    if read_record(MARKER).get("demo") != config.is_demo:
        raise UserError(f"Nothing has been run in {Path.cwd()} with this config. Start with `vidcause run`.")
    listener, key = _listen(arguments.port), user_key()
    server = create_server(create_app(config, key), sockets=[listener], threads=THREADS)
    port = listener.getsockname()[1]
    address = f"http://{HOST}:{port}/review/?key={key}"
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()
    print(f"Open {address}")
    if not has_screen:
        print(f"On another computer, first: ssh -N -L {port}:{HOST}:{port} {getpass.getuser()}@{socket.gethostname()}")
    elif not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    print("Each edit is saved at once. Ctrl+C ends this; `vidcause run` then updates the results.", flush=True)
    server.run()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise UserError(f"Cannot listen on port {port} ({error}). Choose another with --port.") from None
