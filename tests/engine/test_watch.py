import json
import subprocess
import threading

from support import DESCENT_M, DESCENT_PY, GDBRIDGE, edited


def test_each_save_is_compared_afresh(write):
    octave, python = write("gradientDescent.m", DESCENT_M), write("port.py", DESCENT_PY)
    command = [*GDBRIDGE, "compare", octave, python, "--watch", "--format", "json", "--case", "three-points"]

    def save_by_renaming(path, text):  # as many editors do, and so that no round sees half a file
        write("draft", text).replace(path)

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        patience = threading.Timer(240, process.terminate)
        patience.start()
        verdicts = (json.loads(line)["verdict"] for line in process.stdout)
        try:
            assert next(verdicts) == "match"
            for path, text, verdict in [
                (octave, edited(DESCENT_M, "theta - alpha", "theta + alpha"), "differ"),
                (python, "def broken(:\n", "error"),
                (python, edited(DESCENT_PY, "theta - alpha", "theta + alpha"), "match"),
            ]:
                save_by_renaming(path, text)
                assert verdict in verdicts  # one save may be reported twice
        finally:
            patience.cancel()
            process.terminate()
