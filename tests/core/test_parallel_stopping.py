import subprocess
import sys

from tests.support import ROOT

HALF_SENT = """
import os, sys, time
from multiprocessing.connection import Connection
from instrument.core.parallel import ordered_map

def half(connection, data):
    os.write(connection.fileno(), bytes(data)[:6])
    open(sys.argv[1], "w").close()
    time.sleep(600)

def task(number):
    if number:
        while not os.path.exists(sys.argv[1] + ".go"):
            time.sleep(0.01)
        Connection._send = half
    return number

if __name__ == "__main__":
    results = ordered_map(task, [0, 1], jobs=2)
    print(next(results))
    open(sys.argv[1] + ".go", "w").close()
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.01)
    time.sleep(0.1)
    results.close()
    print("stopped")
"""


def test_stopping_early_ends_though_a_worker_has_sent_half_a_result(tmp_path):
    script = tmp_path / "half_sent.py"
    script.write_text(f"import sys; sys.path.insert(0, {str(ROOT)!r})" + HALF_SENT, encoding="utf-8")
    run = subprocess.run(
        [sys.executable, script, tmp_path / "sent"], capture_output=True, text=True, timeout=60
    )
    assert (run.stdout, run.stderr) == ("0\nstopped\n", "")
