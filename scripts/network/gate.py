"""Decides by games whether a candidate network is stronger than the best one so far."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

#: The bounds of the SPRT, in normalised Elo.
BOUNDS = "0,15"


@dataclass(frozen=True)
class Gate:
    engine: str
    #: The most games under each tiebreak.
    games: int
    nodes: int
    jobs: int

    def passes(self, candidate: Path, best: Path, seed: int) -> bool:
        """Whether the candidate passes the SPRT under one tiebreak at least, and scores half or more under both."""
        results = []
        for tiebreak in ("count", "draw"):
            words = (
                *(self.engine, "match", "--json", "--tiebreak", tiebreak, "--sprt", BOUNDS, "--seed", seed),
                *("--engine", "name=candidate", f"option.EvalFile={candidate}"),
                *("--engine", "name=best", f"option.EvalFile={best}"),
                *("--games", self.games, "--nodes", self.nodes, "--concurrency", self.jobs),
            )
            printed = subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE).stdout
            result = json.loads(printed)["pairs"][0]
            score = f"+{result['wins']} ={result['draws']} -{result['losses']}"
            print(f"{candidate.name}, {tiebreak} rule: {score}, LLR {result['llr']:.2f}", file=sys.stderr)
            results.append(result)
        return any(r["verdict"] == "H1" for r in results) and all(r["wins"] >= r["losses"] for r in results)
