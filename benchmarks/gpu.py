"""The smallest edit on a GPU, against MiCE on the same card: `python -m benchmarks.gpu DATA_FOLDER`."""

import sys
from tempfile import TemporaryDirectory

import torch

from benchmarks import edits

if __name__ == "__main__":
    if not torch.cuda.is_available() or len(sys.argv) != 2:
        sys.exit(f"{__doc__} It needs CUDA.")
    print(torch.cuda.get_device_name())
    with TemporaryDirectory() as out:
        edits.main([sys.argv[1], out, "--only", "sentences", "reviews", "--whole"])
