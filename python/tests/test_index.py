import gzip
from pathlib import Path

import haystack


def test_every_kind_of_source_gives_one_index(backend: str, tmp_path: Path) -> None:
    first, second, both = tmp_path / "a.fa", tmp_path / "b.fa.gz", tmp_path / "both.fa"
    first.write_text(">a one\nGATT\nacaN\n")
    second.write_bytes(gzip.compress(b">b\r\nCCGG"))
    both.write_text(">a\nGATTACAN\n>b\nCCGG\n")
    expected = haystack.Index.build({"a": "GATTACAN", "b": b"CCGG"}, backend="cpu").to_bytes()
    assert haystack.Index.build(both, backend=backend).to_bytes() == expected
    assert haystack.Index.build(str(both), backend=backend).to_bytes() == expected
    assert haystack.Index.build([first, str(second)], backend=backend).to_bytes() == expected


def test_saving_and_opening(backend: str, tmp_path: Path) -> None:
    path = tmp_path / "saved.hay"
    haystack.Index.build({"a": "", "b": "AACGN"}, sa_rate=3, backend=backend).save(path)
    for index in haystack.Index.open(path), haystack.Index.from_bytes(path.read_bytes()):
        index.verify(backend=backend)
        assert (index.sa_rate, index.forward_only) == (3, False)
        assert (index.sequence_count, index.base_count) == (2, 5)
        assert index.size_in_bytes == path.stat().st_size
        assert index.locate("CGTT").tolist() == [(0, 1, 1, 0)]


def test_names_and_text(index: haystack.Index) -> None:
    assert (index.find_sequence("r1"), index.find_sequence("r2")) == (1, None)
    assert index.sequence_length("r1") == index.sequence_length(1) == 7
    assert index.extract("r1") == "ACGTACT"
    assert index.extract(0, 2, 5) == "GTA"
    assert [index.sequence_name(i) for i in index.locate("TAC")["sequence"]] == ["r0", "r0", "r1"]


def test_names_that_are_not_utf8_survive(tmp_path: Path) -> None:
    path = tmp_path / "latin1.fa"
    path.write_bytes(b">caf\xe9\nACGT\n")
    index = haystack.Index.build(path)
    name = index.sequence_name(0)
    assert name.encode(errors="surrogateescape") == b"caf\xe9"
    assert index.find_sequence(name) == 0
    assert haystack.Queries(path).name(0) == name


def test_single_queries(index: haystack.Index) -> None:
    assert index.count("ACGT") == index.count(b"acgu") == 3
    assert index.count("TACG", mismatches=1) == 2
    assert index.count("TACK", rule="degenerate") == 2
    assert len(index.locate("AC", max_hits=2)) == 2
    assert index.locate("GGG").tolist() == []


def test_suffix_array_and_bwt(backend: str) -> None:
    text = "GATTACAGATTACACCA"
    starts = sorted(range(len(text)), key=lambda i: text[i:])
    assert haystack.suffix_array(text, backend=backend).tolist() == starts
    before = "".join((text + "$")[i - 1] for i in [len(text), *starts])
    assert haystack.bwt(text, backend=backend) == before
