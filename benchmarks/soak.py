"""`make soak`: minutes of mixed load on two workers, which must bring no error and no growth in memory."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

from benchmarks import inputs
from benchmarks.commands import DATA
from benchmarks.figures import row, table
from benchmarks.load import clean, load, megabytes
from benchmarks.serving import FAMILIES
from tests.server import Server

MINUTES = int(sys.argv[1]) if sys.argv[1:] else 10

with Server(DATA, workers=2) as server, ThreadPoolExecutor() as pool:
    mixed, simulations = [("/metrics", None), ("/healthz", None), ("/", None), ("/v1/rulesets", None)], []
    custom = server.post("/v1/rulesets", next(inputs.documents())).json()["id"]
    for family in (*FAMILIES, custom):
        for name, requests in inputs.operations(server, inputs.play(server, family, 12)).items():
            if name.startswith("simulation"):
                simulations += requests
            elif requests:
                mixed += random.choices(requests, k=1 if "1,000" in name else 400 if name == "advice" else 40)
    random.shuffle(mixed)

    def simulate(until):
        """One at a time, so that none is shed and every answer must be a success."""
        count = 0
        while not until.done():
            server.post(*simulations[count % len(simulations)]).raise_for_status()
            count += 1
        return count

    table("Mixed load", "Minute", "Requests", "Simulations", "p99 ms", "PSS MB")
    memory = []
    for minute in range(1, MINUTES + 1):
        running = pool.submit(load, server, mixed, 60, pinned=False)
        simulated, result = simulate(running), clean(running.result())
        memory.append(megabytes(server))
        row(minute, f"{result.requests:,}", simulated, f"{result.p99_ms:.0f}", f"{memory[-1]:,.0f}")
    assert '"level":"error"' not in server.log.replace(" ", "")
    assert memory[-1] - memory[len(memory) // 4] < 10, "memory grew"
