"""The peer: FAISS's exact inner-product index, at whichever number of threads is faster.

Usage: top_100.py FACES PROBES SIZE, with two files of 32-bit floats. Prints the median milliseconds and each top 100.
"""

import json
import os
import statistics
import sys
import time

import faiss
import numpy as np

size = int(sys.argv[3])
faces, probes = (np.fromfile(path, "float32").reshape(-1, size) for path in sys.argv[1:3])
index = faiss.IndexFlatIP(size)
index.add(faces)


def timed(probe):
    start = time.perf_counter()
    _, found = index.search(probe[None], 100)
    return 1000 * (time.perf_counter() - start), found[0].tolist()


medians = []
for threads in {1, os.cpu_count()}:
    faiss.omp_set_num_threads(threads)
    times, tops = zip(*map(timed, probes))
    medians.append(statistics.median(times))
print(json.dumps({"milliseconds": min(medians), "tops": tops}))
