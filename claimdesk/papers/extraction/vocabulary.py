"""Word vectors as the base of the LSTM."""

from itertools import islice
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from claimdesk.inference.lstm import VECTORS_FILE
from claimdesk.papers.vectors import WordVectors

# Every source lists the commonest words first.
MAX_WORDS = 100_000
UNKNOWN, START, END = _MARKS = ("[UNK]", "[CLS]", "[SEP]")


def save_as_base(vectors: WordVectors, folder: Path) -> None:
    """With a tokenizer. An unknown word is all zeros."""
    words = [word for word in islice(vectors.rows, MAX_WORDS) if word not in _MARKS and word.isprintable()]
    ids = {word: id for id, word in enumerate([*_MARKS, *words])}
    tokenizer = Tokenizer(models.WordLevel(ids, UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    if not any(word[0].isupper() for word in words if word):
        tokenizer.normalizer = normalizers.Lowercase()
    marks = [(START, ids[START]), (END, ids[END])]
    tokenizer.post_processor = processors.TemplateProcessing(f"{START} $A {END}", special_tokens=marks)
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    table = np.concatenate([np.zeros((len(_MARKS), vectors.table.shape[1])), vectors.of(words)])
    save_file({"vectors": table.astype(np.float16)}, folder / VECTORS_FILE)
