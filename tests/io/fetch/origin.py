"""A web server on loopback whose paths a test fills in."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Origin(ThreadingHTTPServer):
    """`routes` maps a path to bytes, or to a function of the request handler."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.seen = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, path, route):
        self.routes[path] = route
        return self.url + path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.headers)
        route = self.server.routes.get(self.path.partition("?")[0])
        with contextlib.suppress(ConnectionError):
            if callable(route):
                route(self)
            else:
                self.reply(404 if route is None else 200, route or b"")

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def redirect(location):
    return lambda request: request.reply(302, headers={"Location": location})


def endless(head, piece, pause=0.0):
    """Sends `head`, then `piece` again and again until the client hangs up."""

    def route(request):
        request.wfile.write(head)
        while True:
            request.wfile.write(piece)
            threading.Event().wait(pause)

    return route


OK = b"HTTP/1.0 200 OK\r\n\r\n"
