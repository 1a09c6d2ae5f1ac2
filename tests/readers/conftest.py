import logging

import pytest

from claimdesk.readers.documents import read_documents
from claimdesk.readers.files import InputFile


@pytest.fixture
def read(tmp_path, caplog):
    caplog.set_level(logging.INFO, "claimdesk")

    def read(name, content, reader=read_documents, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(reader(InputFile(str(tmp_path / name), **options)))

    return read
