"""A run of 100,000 attempts in the workbench, and 20 readers while a hunt runs. All on loopback."""

import re
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

import instrument
from instrument.web.people.accounts import Accounts
from tools.benchmarks.memory import INSTRUMENT

ATTEMPTS, READERS, READS = 100_000, 20, 6


def prepare(data: Path) -> str:
    """Grade the run into the first organization's folder, and give an API token."""
    keys, responses = data / "keys.csv", data / "responses.jsonl"
    keys.write_text("id,key\n" + "".join(f"{n},{n}\n" for n in range(ATTEMPTS // 10)))
    row = '{{"id": {}, "attempt": {}, "response": "After some thought.\\nAnswer: {}"}}\n'
    responses.write_text("".join(row.format(n // 10, n % 10, n // 10 + n % 2) for n in range(ATTEMPTS)))
    instrument.grade(keys, responses, data / "organizations" / "1" / "big")
    accounts = Accounts(data / "workbench.sqlite3")
    accounts.add_organization("benchmark", "admin", "a long enough password", platform=True)
    return accounts.issue(1, "token")


def measure(http: httpx.Client) -> None:
    for label, page in (("validating", 1), ("first page", 1), ("last page", ATTEMPTS // 50)):
        start = time.perf_counter()
        rows = http.get("records/big", params={"page": page}).json()["attempts"]
        print(f"{label}: {len(rows)} rows in {time.perf_counter() - start:.2f} s")
    hunt = "records/" + http.post("hunts", json={"target": "vulnerable", "trials": 1000}).json()["record"]
    paths = [hunt if n % 2 else f"records/big?page={n + 1}" for n in range(READERS * READS)]
    with ThreadPoolExecutor(READERS) as readers:
        statuses = Counter(readers.map(lambda path: http.get(path).status_code, paths))
    print(
        f"{READERS} readers got the statuses {dict(statuses)}; the hunt is {http.get(hunt).json()['status']}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        headers = {"Authorization": f"Bearer {prepare(Path(data))}"}
        command = [*INSTRUMENT, "serve", "--data", data, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")[0]
                with httpx.Client(
                    base_url=f"{address}api/v1/", headers=headers, trust_env=False, timeout=120
                ) as http:
                    measure(http)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
