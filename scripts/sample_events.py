"""Writes made-up service events as JSON Lines. The same seed gives the same events."""

import argparse
import json
import random
from datetime import UTC, datetime, timedelta

USERS = ["ada", "björn", "chidi", "dana", "eun-ji", "farid", "gustavo", "花子"]
TAGS = ["api", "auth", "cache", "db", "queue", "retry", "slow"]
START = datetime(2025, 1, 1, tzinfo=UTC)


def make_event(number: int, rng: random.Random) -> dict[str, object]:
    tags = rng.sample(TAGS, rng.randint(0, 4))
    if rng.random() < 0.05:
        tags.insert(rng.randint(0, len(tags)), "error")
    event: dict[str, object] = {
        "id": number,
        "at": (START + timedelta(seconds=number + rng.random())).isoformat(timespec="milliseconds"),
        "tags": tags,
        "latency_ms": round(rng.lognormvariate(3, 1), 1),
    }
    if rng.random() < 0.9:
        user = rng.randrange(len(USERS))
        event["user"] = {"id": user, "name": USERS[user]}
    return event


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("output", help="the file to write")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with open(arguments.output, "w", encoding="utf-8") as output:
        for number in range(1, arguments.rows + 1):
            print(json.dumps(make_event(number, rng), ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
