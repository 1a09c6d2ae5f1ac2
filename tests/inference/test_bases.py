"""Base models and their conversions, when they are absent, damaged or of another revision."""

import os
import shutil
import socketserver
import threading

import pytest

from claimdesk.errors import ModelMissing
from claimdesk.inference.bases import WEIGHTS_FILE, fetch_base
from claimdesk.inference.spec import SHIPPED, ModelSpec
from support import run

SPEC = ModelSpec.read(SHIPPED / "detector")


class Refusal(socketserver.StreamRequestHandler):
    def handle(self):
        self.request.recv(10_000)
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")


@pytest.fixture
def refusing_proxy():
    """The environment of a host that is behind one."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        others = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        yield others | dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], f"http://127.0.0.1:{server.server_address[1]}")
        server.shutdown()


def test_a_users_folder_must_be_whole_and_of_the_pinned_revision(tmp_path, caplog):
    folder = fetch_base(SPEC.base, SPEC.revision, tmp_path)
    assert (SPEC.base_folder(tmp_path), caplog.text.count("which revision")) == (folder, 0)
    with pytest.raises(ModelMissing, match=f"is revision {SPEC.revision}, and Claimdesk needs 0000"):
        SPEC.model_copy(update={"revision": "0" * 40}).base_folder(tmp_path)

    os.truncate(folder / WEIGHTS_FILE, 1_000_000)
    with pytest.raises(ModelMissing, match="cut short"):
        SPEC.base_folder(tmp_path)
    assert fetch_base(SPEC.base, SPEC.revision, tmp_path) == SPEC.base_folder(tmp_path)

    shutil.rmtree(folder / ".cache")
    assert (SPEC.base_folder(tmp_path), caplog.text.count("which revision")) == (folder, 1)


@pytest.mark.parametrize("words", [["models", "fetch"], ["detect", "--text", "Mars has two moons."]])
def test_a_refusing_proxy_gives_one_sentence(refusing_proxy, tmp_path, words):
    empty = {"HF_HUB_CACHE": str(tmp_path), "CLAIMDESK_CACHE": str(tmp_path), "CLAIMDESK_MODELS": ""}
    result = run(*words, env=refusing_proxy | empty)
    (said,) = [line for line in result.stderr.splitlines() if not line.startswith("Preparing")]
    assert (result.returncode, "403 Forbidden" in said, "any proxy" in said) == (1, True, True)


@pytest.mark.parametrize("part", ["*/model.onnx", "*/*.weights", "*.npy"])
def test_a_truncated_conversion_is_made_again_with_no_connection(refusing_proxy, tmp_path, part):
    def detect(environment):
        own_cache = {"CLAIMDESK_CACHE": str(tmp_path), "CLAIMDESK_DEVICE": "cpu"}
        return run("detect", "--text", "Mars has two moons.", "--json", env={**environment, **own_cache})

    first = detect(os.environ)
    for file in tmp_path.glob(f"converted/{part}"):
        os.truncate(file, file.stat().st_size // 2)
    second = detect(refusing_proxy)
    assert (second.returncode, second.stdout, "damaged" in second.stderr) == (0, first.stdout, True)
    assert len({file.stat().st_mode for file in tmp_path.glob("converted/*/*")}) == 1
