"""Set before efbench is imported: tests download nothing, and keep out of the user's cache."""

import os
from pathlib import Path

os.environ["EFBENCH_OFFLINE"] = "1"
os.environ.setdefault("EFBENCH_CACHE", str(Path(__file__).parent / ".pytest_cache" / "efbench"))
# Tests with a cache of their own need not compile the kernels again.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(os.environ["EFBENCH_CACHE"], "kernels")))
