import os
import signal
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

import haystack


def test_files_raise_os_errors(index: haystack.Index, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="absent"):
        haystack.Index.build(tmp_path / "absent.fa")
    with pytest.raises(FileNotFoundError, match="absent"):
        haystack.Index.open(tmp_path / os.fsdecode(b"absent\xff"))
    with pytest.raises(FileNotFoundError, match="absent"):
        index.save(tmp_path / "absent" / "index.hay")


def test_a_path_is_not_cut_at_a_null(index: haystack.Index, tmp_path: Path) -> None:
    with pytest.raises((TypeError, ValueError)):
        index.save(f"{tmp_path}/index\0.hay")
    assert list(tmp_path.iterdir()) == []


def test_bad_letters_name_their_place(backend: str, index: haystack.Index, tmp_path: Path) -> None:
    path = tmp_path / "gap.fa"
    path.write_text(">a\nAC-GT\n")
    with pytest.raises(haystack.InputError, match=r"gap\.fa.*2.*'-'"):
        haystack.Index.build(path, backend=backend)
    searcher = haystack.Searcher(index, backend=backend)
    for query in "AC-GT", "ACGTé", "AC\0GT":
        with pytest.raises(haystack.InputError):
            searcher.count(["ACGT", query])
    assert searcher.count("ACGT").tolist() == [3]


def test_a_file_name_given_as_a_sequence_gets_a_hint(index: haystack.Index) -> None:
    with pytest.raises(haystack.InputError, match=r"pathlib\.Path"):
        haystack.Searcher(index).smem("reads.fq")


def test_bad_arguments(index: haystack.Index) -> None:
    with pytest.raises(haystack.ArgumentError, match="tpu"):
        haystack.Searcher(index, backend="tpu")
    with pytest.raises(haystack.ArgumentError, match="fuzzy"):
        index.count("A", rule="fuzzy")
    with pytest.raises(haystack.ArgumentError, match="r2"):
        index.extract("r2")
    with pytest.raises(haystack.ArgumentError, match="7 bases"):
        index.extract("r1", 0, 8)
    with pytest.raises(haystack.LimitError, match="4"):
        index.count("ACGTACGT", mismatches=5)
    with pytest.raises(TypeError):
        index.locate("A", max_hits=-1)
    with pytest.raises(TypeError, match="str or bytes, not int"):
        haystack.Queries([1])  # type: ignore[list-item]
    with pytest.raises(IndexError, match="1 queries"):
        haystack.Searcher(index).locate("A").matches_of(1)


def test_a_damaged_index(index: haystack.Index) -> None:
    with pytest.raises(haystack.IndexFormatError):
        haystack.Index.from_bytes(index.to_bytes()[:-1])


def test_a_budget_that_cannot_suffice(backend: str) -> None:
    reference = {"a": "ACGT" * 10_000}
    on_host = backend == "cpu"
    with pytest.raises(MemoryError) as raised:
        haystack.Index.build(
            reference, backend=backend, max_memory=1000 * on_host, max_gpu_memory=1000
        )
    assert isinstance(raised.value, haystack.OutOfMemoryError)
    assert raised.value.space == ("host" if on_host else "device")
    assert raised.value.bytes_needed > 1000


def test_a_device_that_is_not_there(index: haystack.Index) -> None:
    with pytest.raises(haystack.DeviceError):
        haystack.Searcher(index, backend="cuda", devices=[999])


@pytest.fixture
def ctrl_c() -> Iterator[None]:
    """A job in the background starts with the signal ignored."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_ends_a_build(tmp_path: Path) -> None:
    # The build is reading the pipe when the signal comes, so it has started and cannot have ended.
    pipe = tmp_path / "pipe.fa"
    os.mkfifo(pipe)

    def interrupt_then_feed() -> None:
        with pipe.open("w") as file:
            signal.pthread_kill(threading.get_ident(), signal.SIGINT)
            file.write(">a\nACGT\n")

    threading.Thread(target=interrupt_then_feed).start()
    # No Python code, which would notice the signal itself, runs between the build and the append.
    built: list[haystack.Index] = []
    with pytest.raises(KeyboardInterrupt):
        built.extend(map(haystack.Index.build, [pipe]))
    assert built == []
