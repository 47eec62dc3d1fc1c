"""From launch to first paint and to a sample's tree, with and without compiled kernels."""

import statistics
import tempfile

from tests.benchmarks.timing import in_new_process, within


def measure():
    firsts, later = [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            places = {"NUMBA_CACHE_DIR": folder, "XDG_DATA_HOME": folder}
            firsts.append(in_new_process("probe", "sample", **places))
            later += [in_new_process("probe", "sample", **places) for _ in range(2)]
    first = {name: statistics.median(run[name] for run in firsts) for name in ("tree", "pause")}
    for what, name, most in (("first paint", "painted", 0.4), ("a sample's tree", "tree", 1.5)):
        yield within(f"Launch to {what}", statistics.median(run[name] for run in later), most)
    yield within("The very first launch, compiling, to a sample's tree", first["tree"], 10)
    yield within("Longest pause of the window while it compiles", first["pause"], 50, "ms")
