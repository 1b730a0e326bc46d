// The package gives the results that the binary is pinned to.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Limits, Options, Report } from "ninefold";
import { inRepository, type Run } from "./platforms.js";

// As in the Rust test: rows with a node limit are successive moves from the first, and the others solve the second.
const MIDDLE_GAME = "9/1x3o3/x1o3o2/o8/1x4o2/o1xoox1x1/x4xox1/xx1xo1o1x/2o4ox o 14 b8";
const SOLVABLE = "2xoo4/1x3o3/x1o1x1oo1/o6x1/1x3oo2/o1xoox1x1/x3xxox1/xx1xoxo1x/2o1o2ox o 19 f2";

const rows = inRepository("tests/data/pins.tsv")
  .toString()
  .split(/\r?\n/)
  .map((row) => row.split("\t"));

function asProtocol({ depth, seldepth, lines, nodes, solution, bestMove }: Report, showWdl?: boolean): string {
  const { score, wdl, pv } = lines[lines.length - 1];
  const value = score.mate === null ? `cp ${score.cp}` : `mate ${score.mate}`;
  const chances = showWdl ? ` wdl ${wdl.win} ${wdl.draw} ${wdl.loss}` : "";
  const info = `info depth ${depth} seldepth ${seldepth} multipv ${lines.length} score ${value}${chances}`;
  return `${info} nodes ${nodes} pv ${pv.join(" ")}${solution ? `; solution ${solution}` : ""}; bestmove ${bestMove}`;
}

export function testPins(run: Run): void {
  test("bench has the pinned signature", async () => {
    const { nodes } = await run(async ({ Engine }) => (await Engine.create()).bench());
    assert.equal(`${nodes} nodes`, rows.find(([, command]) => command === "bench")?.[2]);
  });

  test("every pinned search", async () => {
    const searches = rows.filter(([, command]) => command?.startsWith("go"));
    assert.ok(searches.length >= 20);
    for (const kind of new Set(searches.map(([flags, command]) => `${flags}\t${command}`))) {
      const [flags, command] = kind.split("\t");
      const pinned = searches.filter((row) => row[0] === flags && row[1] === command).map((row) => row[2]);
      const named = [...flags.matchAll(/--(\S+)(?: (\w+))?/g)];
      const options: Options = Object.fromEntries(
        named.map(([, name, value]) => [name.replace("-", ""), value ?? true]),
      );
      const limits: Limits = Object.fromEntries([...command.matchAll(/(\w+) (\d+)/g)].map((match) => match.slice(1)));
      const fen = limits.nodes ? MIDDLE_GAME : SOLVABLE;
      const reports = await run(
        async ({ Engine, Position }, { options, limits, fen, solves, plies }) => {
          const [engine, position] = [await Engine.create(options), new Position(fen, { tiebreak: options.tiebreak })];
          const reports: Report[] = [];
          while (reports.length < plies) {
            const report = await engine[solves ? "solve" : "search"](position, limits);
            position.play(report.bestMove ?? "");
            reports.push(report);
          }
          engine.close();
          return reports;
        },
        { options, limits, fen, solves: command.includes("solve"), plies: pinned.length },
      );
      const found = reports.map((report) => asProtocol(report, flags.includes("--show-wdl")));
      assert.deepEqual(found, pinned, kind);
    }
  });
}
