"""A run of 100,000 attempts in the workbench, and 20 readers while a hunt runs. All on loopback, on Linux."""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from instrument.web.people.accounts import Accounts
from tools.benchmarks.memory import INSTRUMENT

ITEMS, MODELS, SAMPLES = 10_000, 2, 5
READERS, READS = 20, 6
# About 900 characters a response, which is as long as the limit on an upload allows.
_STEPS = 15
_QUERIES = {
    "first page": "",
    "last page": f"?page={ITEMS * MODELS * SAMPLES // 50}",
    "one model and state": "?model=model-1&state=rejected",
    "a search with few hits": "?search=crate 9999 ",
    "a search that hits all": "?search=TOTAL",
    "its next page": "?search=TOTAL&page=2",
    "a search in one model": "?search=shelf 77&model=model-0",
    "slices": "/slices?by=topic",
    "comparison": "/comparison",
}


@dataclass(frozen=True)
class Server:
    http: httpx.Client
    process: Path

    def cpu_seconds(self) -> float:
        fields = (self.process / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> int:
        return int(re.findall(r"VmHWM:\s*(\d+)", (self.process / "status").read_text())[0]) // 1000

    def timed(self, label: str, method: str, path: str, **request: Any) -> Any:
        start, cpu = time.perf_counter(), self.cpu_seconds()
        found = self.http.request(method, path, **request).raise_for_status().json()
        matching = f"{found['matching']:,} match" if "matching" in found else ""
        seconds, cpu = time.perf_counter() - start, self.cpu_seconds() - cpu
        print(f"{label:<28}{seconds:6.2f} s {cpu:6.2f} CPU s {self.peak_megabytes():5} MB  {matching}")
        return found


@contextmanager
def serving(data: str, token: str) -> Iterator[Server]:
    command = [*INSTRUMENT, "serve", "--data", data, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")[0]
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=f"{address}api/v1/", headers=headers, trust_env=False, timeout=600
            ) as http:
                yield Server(http, Path(f"/proc/{server.pid}"))
        finally:
            server.kill()


def responses(model: int) -> str:
    """One in five has a character beyond ASCII, which is slower to search."""
    dice, rows = random.Random(model), []
    for item in range(ITEMS):
        for attempt in range(SAMPLES):
            sign = "*" if attempt else "×"
            steps = "".join(
                f"Then shelf {dice.randrange(999)} holds {n} {sign} 3 = {3 * n} boxes, for the total.\n"
                for n in dice.sample(range(100, 300), _STEPS)
            )
            answer = item if dice.random() < 0.6 + model / 10 else item + dice.randint(1, 3)
            row = {"id": item, "attempt": attempt, "response": f"{steps}Answer: {answer}"}
            rows.append(json.dumps(row, ensure_ascii=False))
    return "\n".join(rows)


def upload(server: Server) -> str:
    keys = "".join(f"{n},How many boxes does crate {n} hold?,{n},topic {n % 7}\n" for n in range(ITEMS))
    files = [("responses", (f"model-{n}.jsonl", responses(n))) for n in range(MODELS)]
    files.append(("bank", ("keys.csv", f"id,question,key,topic\n{keys}")))
    print(f"{sum(len(text) for _, (_, text) in files):,} characters")
    return f"records/{server.timed('upload and grade', 'POST', 'runs', files=files)['record']}"


def read_during_a_hunt(http: httpx.Client, run: str) -> None:
    hunt = "records/" + http.post("hunts", json={"target": "vulnerable", "trials": 1000}).json()["record"]
    paths = [hunt if n % 2 else f"{run}?page={n + 1}" for n in range(READERS * READS)]
    with ThreadPoolExecutor(READERS) as readers:
        statuses = Counter(readers.map(lambda path: http.get(path).status_code, paths))
    print(
        f"{READERS} readers got the statuses {dict(statuses)}; the hunt is {http.get(hunt).json()['status']}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        accounts = Accounts(Path(data, "workbench.sqlite3"))
        accounts.add_organization("benchmark", "admin", "a long enough password", platform=True)
        token = accounts.issue(1, "token")
        with serving(data, token) as server:
            run = upload(server)
            server.timed("first view after the upload", "GET", run)
            for label, query in _QUERIES.items():
                server.timed(label, "GET", run + query)
        with serving(data, token) as server:
            server.timed("first view after a restart", "GET", run)
            read_during_a_hunt(server.http, run)


if __name__ == "__main__":
    main()
