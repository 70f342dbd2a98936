"""The tandem model in SimPy. Usage: simpy_tandem.py TRANSACTIONS"""

import json
import random
import sys
from collections.abc import Iterator

import simpy  # type: ignore[import]


def main(txns: int) -> None:
    world = simpy.Environment()
    draws = random.Random(1)
    stages = [(simpy.Resource(world, servers), 5 / rate) for servers, rate in [(1, 1800), (1, 2500), (4, 400)]]
    lags: list[float] = []

    def travel(commit: float) -> Iterator[object]:
        for servers, service in stages:
            with servers.request() as turn:
                yield turn
                yield world.timeout(service)
        lags.append(world.now - commit)

    def write() -> Iterator[object]:
        for _ in range(txns):
            yield world.timeout(draws.expovariate(200))
            world.process(travel(world.now))

    world.process(write())
    world.run()
    print(json.dumps({"mean_lag_s": sum(lags) / txns, "peak_lag_s": max(lags)}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
