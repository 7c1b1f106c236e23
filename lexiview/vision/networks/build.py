"""The program that writes a network's graph: BUILDER WEIGHTS NUMBERS OUTPUT.

safetensors and protobuf hold the GIL for up to half a second, which would stall a window, so this
runs as a process of its own.
"""

import pkgutil
import sys
from pathlib import Path

import safetensors.numpy

if __name__ == "__main__":
    builder, weights, numbers, output = sys.argv[1:]
    graph = pkgutil.resolve_name(builder)(safetensors.numpy.load_file(weights), numbers == "int8")
    Path(output).write_bytes(graph.SerializeToString())
