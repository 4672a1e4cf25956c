import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serve(answer):
    """Yield the address of a loopback server. `answer(path, headers)` gives status, body and perhaps a false length."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, *claimed = answer(self.path, self.headers)
            self.send_response(status)
            self.send_header("Content-Length", str(claimed[0] if claimed else len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
