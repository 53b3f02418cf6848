import gc
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import haystack


def random_bases(seed: int, length: int) -> str:
    return "".join(random.Random(seed).choices("ACGT", k=length))


def scan(texts: list[str], query: str, most: int) -> list[tuple[int, int, int, int]]:
    """The hits of a query, found by trying every place."""
    strands = [query, query[::-1].translate(str.maketrans("ACGT", "TGCA"))]
    return [
        (start, sequence, strand, mismatches)
        for sequence, text in enumerate(texts)
        for start in range(len(text) - len(query) + 1)
        for strand, letters in enumerate(strands)
        if (mismatches := sum(a != text[start + i] for i, a in enumerate(letters))) <= most
    ]


@pytest.mark.parametrize("mismatches", [0, 2])
def test_count_and_locate_equal_a_scan(backend: str, mismatches: int) -> None:
    texts = [random_bases(1, 700), random_bases(2, 300)]
    queries = [random_bases(seed, 3 + seed % 5) for seed in range(20)]
    index = haystack.Index.build(dict(zip("ab", texts, strict=True)), backend=backend)
    searcher = haystack.Searcher(index, backend=backend)
    expected = [scan(texts, query, mismatches) for query in queries]
    results = searcher.locate(queries, mismatches=mismatches)
    assert searcher.backend == backend
    assert [results.hits_of(i).tolist() for i in range(len(results))] == expected
    assert searcher.count(queries, mismatches=mismatches).tolist() == [len(e) for e in expected]


def test_mems_and_smems(backend: str, index: haystack.Index) -> None:
    searcher = haystack.Searcher(index, backend=backend)
    searcher.prepare()
    mems = searcher.mem(["", "ACGTACGTAC"], min_length=2)
    assert mems.match_offsets.tolist() == [0, 0, 5]
    assert mems.matches.tolist() == [(0, 2, 2), (0, 6, 2), (0, 10, 1), (4, 10, 2), (8, 10, 2)]
    assert mems.hit_offsets.tolist() == [0, 2, 4, 5, 7, 9]
    assert mems.hits["start"].tolist() == [8, 4, 4, 0, 0, 0, 0, 0, 0]
    assert mems.hits["sequence"].tolist() == [0, 1, 0, 1, 0, 0, 1, 0, 1]
    assert mems.matches_of(-1).tolist() == mems.matches.tolist()
    assert searcher.smem("ACGTACGTAC", min_length=2).matches.tolist() == [(0, 10, 1)]
    twice = searcher.smem("ACGTACGTAC", min_length=2, min_occurrences=2)
    assert twice.matches.tolist() == [(0, 6, 3), (4, 10, 3)]


def test_only_max_hits_drops_hits(backend: str) -> None:
    searcher = haystack.Searcher(haystack.Index.build({"a": "A" * 50}), backend=backend)
    read = "A" * 20
    assert len(searcher.smem(read).hits) == 20
    for max_hits, kept in (0, 0), (5, 5), (None, 31):
        results = searcher.smem(read, max_hits=max_hits)
        assert results.matches["count"].tolist() == [31]
        assert len(results.hits) == len(results.hits_of(0)) == kept


def test_rules(backend: str) -> None:
    index = haystack.Index.build({"a": "AAAAANAAAAC"}, forward_only=True)
    searcher = haystack.Searcher(index, backend=backend)
    queries = ["AAAAAA", "AY", "AT"]
    assert searcher.count(queries).tolist() == [0, 0, 0]
    assert searcher.count(queries, rule="degenerate").tolist() == [0, 1, 0]
    assert searcher.count(queries, rule="iupac").tolist() == [5, 2, 1]
    bisulfite = haystack.MatchRule("exact", {"T": "CT"})
    assert searcher.count(queries, rule=bisulfite).tolist() == [0, 0, 1]


def test_every_kind_of_batch(backend: str, index: haystack.Index, tmp_path: Path) -> None:
    path = tmp_path / "reads.fq"
    path.write_text("@one\nACGT\n+\nIIII\n@two\nACT\n+\nIII\n")
    count = haystack.Searcher(index, backend=backend).count
    assert count(path).tolist() == [3, 1]
    assert count(haystack.Queries(path)).tolist() == [3, 1]
    assert count(iter(["ACGT", "ACT"])).tolist() == [3, 1]
    assert count(np.array([b"ACGT", b"ACT"])).tolist() == [3, 1]
    assert count({"one": "ACGT", "two": "ACT"}).tolist() == [3, 1]
    assert count("ACGT").tolist() == count(b"ACGT").tolist() == [3]
    assert count([]).tolist() == []
    batches = haystack.QueryReader(path, min_symbols=1)
    assert [(len(b), b.name(0), b.sequence(0), count(b)[0]) for b in batches] == [
        (1, "one", "ACGT", 3),
        (1, "two", "ACT", 1),
    ]


def test_arrays_are_read_only_views_that_outlive_their_results(backend: str) -> None:
    index = haystack.Index.build({"a": "A" * 100_000})
    results = haystack.Searcher(index, backend=backend).locate("A")
    hits = results.hits
    assert np.shares_memory(hits, results.hits_of(0))
    assert not hits.flags.writeable
    del index, results
    gc.collect()
    haystack.Searcher(haystack.Index.build({"c": "C" * 100_000})).locate("G")
    assert np.array_equal(hits["start"], np.arange(100_000))
    assert not hits["strand"].any()


def test_threads_share_a_searcher(backend: str) -> None:
    text = random_bases(3, 20_000)
    searcher = haystack.Searcher(haystack.Index.build({"a": text}), backend=backend)
    starts = range(0, 19_000, 100)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(searcher.smem, (text[start : start + 50] for start in starts))
    assert [results.hits["start"].tolist() for results in found] == [[s] for s in starts]


def test_a_search_releases_the_gil(backend: str) -> None:
    text = random_bases(4, 100_000)
    searcher = haystack.Searcher(haystack.Index.build({"a": text}), backend=backend)
    queries = haystack.Queries([text])
    searcher.smem(queries)
    go, other_ran = threading.Event(), threading.Event()

    def run_when_let() -> None:
        go.wait()
        other_ran.set()

    # With no forced switches, the other thread runs only if this one lets go.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=run_when_let).start()
        go.set()
        assert any(len(searcher.smem(queries)) and other_ran.is_set() for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
