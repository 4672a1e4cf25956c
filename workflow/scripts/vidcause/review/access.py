"""Who may ask. Loopback keeps other machines out, but not other sites in the browser, or a cluster's other users."""

import secrets
from pathlib import Path

from flask import Flask, Response, abort, request
from platformdirs import user_cache_path

from vidcause.files import atomic, digest

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def user_key() -> str:
    """It is kept, so that open tabs and bookmarks outlast a restart."""
    file: Path = user_cache_path("vidcause") / "review.key"
    if not (file.exists() and file.read_text()):
        with atomic(file) as partial:
            partial.touch(0o600)
            partial.write_text(secrets.token_urlsafe(16))
    return file.read_text()


def guard(app: Flask, key: str) -> None:
    """The first address holds the key, and a cookie from then on. No port is checked, since a tunnel changes it."""
    app.config |= {"TRUSTED_HOSTS": ["127.0.0.1", "localhost"], "MAX_CONTENT_LENGTH": 1_000_000}
    cookie = f"vidcause-{digest(key)[:8]}"  # cookies know no ports, and two tunnels may lead to two keys

    def is_key(text: str) -> bool:
        return secrets.compare_digest(text.encode(), key.encode())

    @app.before_request
    def check() -> None:
        if not (is_key(request.args.get("key", "")) or is_key(request.cookies.get(cookie, ""))):
            abort(403, "Open the whole address that `vidcause review` printed, with its key.")
        if request.method not in ("GET", "HEAD") and request.origin != f"http://{request.host}":
            abort(403, "Edits are taken only from this server's own pages.")

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(HEADERS)
        if is_key(request.args.get("key", "")):
            response.set_cookie(cookie, key, max_age=30 * 86400, httponly=True, samesite="Lax")
        return response
