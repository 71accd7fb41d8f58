"""Hat games' results as earlier releases saved them."""

import json
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "hats" / "search" / "samples"


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())
