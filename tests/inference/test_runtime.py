from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from claimdesk.inference.runtime import MAX_CHUNK_GROWTH, Runtime


@given(count=st.integers(0, 600), size=st.integers(1, 9), threads=st.integers(1, 4))
def test_chunks_shrink_and_keep_every_item_in_its_place(count, size, threads):
    runtime = Runtime("cpu", threads, Path(), None)
    results = runtime.in_chunks(lambda chunk: [(item, len(chunk)) for item in chunk], range(count), size)
    assert [item for item, _ in results] == list(range(count))
    sizes = [length for _, length in results]
    assert sizes == sorted(sizes, reverse=True)
    assert all(length <= MAX_CHUNK_GROWTH * size for length in sizes)
    assert all(length <= size for length in sizes[-1:])
