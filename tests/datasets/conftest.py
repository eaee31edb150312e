import http.server
import threading

import nltk.data
import pytest


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.delenv("EFBENCH_DATA", raising=False)
    monkeypatch.setenv("EFBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])


@pytest.fixture
def server(bare_machine, monkeypatch):
    """Serves its `files` on loopback. One called `cut` breaks off halfway."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            content = server.files.get(self.path[1:])
            if content is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content) * (2 if self.path == "/cut" else 1)))
            self.end_headers()
            return self.wfile.write(content)

        def log_message(self, *_):
            pass

    monkeypatch.delenv("EFBENCH_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.url = (
            {"good": b"corpus", "wrong": b"other", "cut": b"cor"},
            f"http://127.0.0.1:{server.server_port}",
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
