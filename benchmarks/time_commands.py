#!/usr/bin/env python3
"""Times whole haystack processes beside its peers. Each peer that is named adds its case.

Runs alternate, and the median counts. The results column shows that both did the same job;
scripts/compare-with-peers compares the answers themselves.
"""

import argparse
import gzip
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Command = list[str | int | Path]


@dataclass
class Contender:
    name: str
    command: Command
    threads: int
    is_result: Callable[[bytes], bool] = lambda _line: True


@dataclass
class Run:
    seconds: float
    peak_bytes: int


def run(command: Command, output: Path) -> Run:
    words = [str(word) for word in command]
    log = output.with_suffix(".log")
    with output.open("wb") as results, log.open("wb") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=results, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        cause = log.read_text(errors="replace")[-2000:]
        sys.exit(f"{shlex.join(words)} ended with status {process.returncode}:\n{cause}")
    return Run(seconds, usage.ru_maxrss * 1024)


class Cases:
    """Each case prepares its input, untimed, and returns haystack's contender and the peer's."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.threads: int = options.threads
        self.work: Path = options.work
        self.reference = self.plain_copy(options.reference)

    def stem_for(self, path: Path) -> Path:
        """What is derived from a file is kept between runs, until the file changes."""
        status = path.stat()
        return self.work / f"{path.name.split('.')[0]}-{status.st_size}-{int(status.st_mtime)}"

    def plain_copy(self, path: Path) -> Path:
        copy = self.stem_for(path).with_suffix(".fa")
        with path.open("rb") as source, copy.open("wb") as target:
            is_gzip = source.peek(2).startswith(b"\x1f\x8b")
            shutil.copyfileobj(gzip.open(source) if is_gzip else source, target)  # noqa: SIM115
        return copy

    def prepare(self, command: Command) -> None:
        run(command, self.work / "prepare.out")

    def peer_index(self, suffix: str, command: Callable[[Path], Command]) -> Path:
        prefix = self.reference.with_suffix(suffix)
        done = Path(f"{prefix}.done")
        if not done.exists():
            self.prepare(command(prefix))
            done.touch()
        return prefix

    def haystack(self, *words: str | int | Path, threads: int) -> Command:
        program = self.options.haystack
        return [program, *words, "--backend", self.options.backend, "-t", threads, "-q"]

    def indexing(self) -> Command:
        index = self.reference.with_suffix(".hay")
        return self.haystack("index", self.reference, "-o", index, threads=self.threads)

    def own_index(self) -> Path:
        self.prepare(self.indexing())
        return self.reference.with_suffix(".hay")

    def reads(self, count: int, length: int) -> Path:
        path = self.work / f"reads-{length}.fq"
        sizes: Command = ["--reads", count, "--read-length", length]
        self.prepare(
            [self.options.bench, "generate", "--fasta", self.reference, "--fastq", path, *sizes]
        )
        return path

    def index(self, minibwa: Path) -> tuple[Contender, Contender]:
        peer: Command = [
            minibwa,
            "index",
            "-t",
            self.threads,
            self.reference,
            self.work / "minibwa",
        ]
        return (
            Contender("haystack index", self.indexing(), self.threads),
            Contender("minibwa index", peer, self.threads),
        )

    def smem(self, bwa: Path) -> tuple[Contender, Contender]:
        reads = self.reads(self.options.reads, 150)
        prefix = self.peer_index(".bwa", lambda to: [bwa, "index", "-p", to, self.reference])
        # fastmap has one thread.
        own = self.haystack("smem", self.own_index(), reads, "-l", 19, threads=1)
        peer: Command = [bwa, "fastmap", "-l", 19, prefix, reads]
        return (
            Contender("haystack smem -l 19", own, 1),
            Contender("bwa fastmap -l 19", peer, 1, lambda line: line.startswith(b"EM\t")),
        )

    def mismatches(self, bowtie: Path) -> tuple[Contender, Contender]:
        reads = self.reads(self.options.kmers, 32)
        builder = bowtie.with_name(bowtie.name.replace("-align", "").replace("tie", "tie-build"))
        prefix = self.peer_index(
            ".bowtie", lambda to: [builder, "--threads", self.threads, self.reference, to]
        )
        own = self.haystack("locate", self.own_index(), reads, "-k", 2, threads=self.threads)
        # Without the columns that haystack does not write either.
        peer: Command = [bowtie, "-v", 2, "-a", "--suppress", "5,6,7", "-p", self.threads]
        return (
            Contender("haystack locate -k 2", own, self.threads),
            Contender("bowtie -v 2 -a", [*peer, "-x", prefix, reads], self.threads),
        )

    def mem(self, mummer: Path) -> tuple[Contender, Contender]:
        query = self.plain_copy(self.options.mem_query)
        index = self.reference.with_suffix(".hay")
        # mummer has one thread.
        steps = (
            self.haystack("index", self.reference, "-o", index, threads=1),
            self.haystack("mem", index, query, "-l", 20, "--format", "paf", threads=1),
        )
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        peer: Command = [mummer, "-maxmatch", "-n", "-b", "-l", 20, self.reference, query]
        return (
            Contender("haystack index, mem -l 20", ["sh", "-c", script], 1),
            Contender("mummer -maxmatch -n -b", peer, 1, lambda line: not line.startswith(b">")),
        )


def race(contenders: tuple[Contender, Contender], repeats: int, work: Path) -> None:
    outputs = work / "haystack.out", work / "peer.out"
    entries = list(zip(contenders, outputs, strict=True))
    rounds = [[run(entry.command, output) for entry, output in entries] for _ in range(repeats)]
    medians = [statistics.median(runs[i].seconds for runs in rounds) for i in range(2)]
    for i, (entry, output) in enumerate(entries):
        with output.open("rb") as lines:
            results = sum(map(entry.is_result, lines))
        output.unlink()
        megabytes = max(runs[i].peak_bytes for runs in rounds) / 1e6
        print(
            f"| `{entry.name}` | {entry.threads} | {medians[i]:.2f} | {megabytes:,.0f} "
            f"| {results or ''} | {medians[1] / medians[i]:.1f} |",
            flush=True,
        )


def program(name: str) -> Path:
    if (found := shutil.which(name)) is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("reference", type=Path, help="FASTA, plain or gzip")
    add("--work", type=Path, required=True, help="a folder for files; peers' indexes are reused")
    add("--haystack", type=program, default="build/bin/haystack")
    add("--bench", type=program, default="build/haystack-bench", help="simulates the reads")
    add("--backend", choices=["cpu", "cuda"], default="cpu")
    add("-t", "--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--repeats", type=positive, default=3)
    add("--minibwa", type=program, help="time building the index")
    add("--bwa", type=program, help="time SMEMs of --reads reads of 150 bases")
    add("--reads", type=positive, default=1_000_000)
    add("--bowtie", type=program, help="time --kmers 32-mers; bowtie-build must be beside it")
    add("--kmers", type=positive, default=200_000)
    add("--mummer", type=program, help="time MEMs of --mem-query, with the index build")
    add("--mem-query", type=Path, help="a second genome")
    options = parser.parse_args()
    if not (options.minibwa or options.bwa or options.bowtie or options.mummer):
        parser.error("name at least one peer")
    if bool(options.mummer) != bool(options.mem_query):
        parser.error("--mummer and --mem-query go together")
    return options


def main() -> None:
    options = parse_options()
    options.work.mkdir(parents=True, exist_ok=True)
    cases = Cases(options)
    print(f"{options.reference.name}, --backend {options.backend}\n")
    print("| Command | Threads | Seconds | Peak MB | Results | Times the peer's speed |")
    print("|---|--:|--:|--:|--:|--:|", flush=True)
    for case, peer in (
        (cases.index, options.minibwa),
        (cases.smem, options.bwa),
        (cases.mismatches, options.bowtie),
        (cases.mem, options.mummer),
    ):
        if peer is not None:
            race(case(peer), options.repeats, options.work)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
