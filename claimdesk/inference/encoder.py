"""The multilingual encoder, which gives a text and its translations nearly the same vector."""

import hashlib
from collections.abc import Sequence

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from claimdesk.inference.model import CONVERSION, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED, fingerprint
from claimdesk.inference.tokens import Tokens

Vectors = NDArray[np.float32]

MULTILINGUAL = SHIPPED / "multilingual"
WIDTH = 384
# It was trained on no longer texts.
MAX_TOKENS = 128
TEXTS_PER_CHUNK = 32

_RECORD = np.dtype([("key", "V16"), ("vector", "<f2", WIDTH)])


class Encoder:
    def __init__(self, runtime: Runtime) -> None:
        self._model = load_model(MULTILINGUAL / "encoder", runtime)
        self._runtime = runtime

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        distinct = sorted(dict.fromkeys(texts), key=len)
        rows = dict(zip(distinct, self._runtime.in_chunks(self._embed, distinct, TEXTS_PER_CHUNK), strict=True))
        vectors = np.array([rows[text] for text in texts], np.float32).reshape(-1, WIDTH)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def embed_once(self, texts: Sequence[str], kind: str) -> Vectors:
        """Like `embed`, for public texts that every process needs: their vectors are kept in the cache folder."""
        file = self._runtime.cache / "vectors" / f"{kind}-{CONVERSION}-{fingerprint(MULTILINGUAL / 'encoder')}"
        file.parent.mkdir(parents=True, exist_ok=True)
        keys = {text: hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts}
        with FileLock(file.with_suffix(".lock")), file.open("ab") as writing:
            # A process that was killed may have left part of a record.
            writing.truncate(writing.tell() - writing.tell() % _RECORD.itemsize)
            kept = np.fromfile(file, _RECORD)
            known = dict(zip(kept["key"].tolist(), kept["vector"], strict=True))
            new = [text for text, key in keys.items() if key not in known]
            added = np.array(list(zip(map(keys.get, new), self.embed(new), strict=True)), _RECORD)
            writing.write(added.tobytes())
        known |= zip(added["key"].tolist(), added["vector"], strict=True)
        return np.array([known[keys[text]] for text in texts], np.float32).reshape(-1, WIDTH)

    def _embed(self, texts: Sequence[str]) -> list[Vectors]:
        inputs = self._model.vocabulary.each_alone(texts)
        cut = [Tokens([*tokens.ids[:-1][: MAX_TOKENS - 1], tokens.ids[-1]]) for tokens in inputs]
        return [vector for vector, *_ in self._model.run(cut)]
