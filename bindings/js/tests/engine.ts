// Searches in the worker.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Report } from "ninefold";
import { inRepository, type Run } from "./platforms.js";

export function testEngine(run: Run): void {
  test("reports stream, the final one last", async () => {
    const { seen, report } = await run(async ({ Engine, Position }) => {
      const [engine, seen] = [await Engine.create({ multipv: 2, seed: 2n ** 64n - 1n }), [] as Report[]];
      const onInfo = (info: Report) => seen.push(info);
      return { seen, report: await engine.search(new Position(), { depth: 6, searchmoves: ["a1", 1, "b5"], onInfo }) };
    });
    assert.ok(seen.length > 1);
    assert.deepEqual(seen.at(-1), report);
    assert.equal(report.lines.filter(({ pv }) => ["a1", "b9", "b5"].includes(pv[0])).length, 2);
  });

  test("MCTS reports every move's visits", async () => {
    const { visits, bestMove, lines } = await run(async ({ Engine, Position }) =>
      (await Engine.create({ search: "mcts" })).search(new Position("e5"), { nodes: 500 }),
    );
    assert.equal(Object.keys(visits).sort().join(" "), "d4 d5 d6 e4 e6 f4 f5 f6");
    assert.equal(visits[bestMove ?? ""], lines[0].visits);
  });

  test("clocks end a search", async () => {
    const moves = await run(async ({ Engine, Position }) => {
      const engine = await Engine.create();
      const searches = [{ movetime: 5 }, { p1time: 50, p1inc: 1 }].map((limits) =>
        engine.search(new Position(), limits),
      );
      return (await Promise.all(searches)).map((report) => report.bestMove);
    });
    assert.match(moves.join(), /^[a-i]\d,[a-i]\d$/);
  });

  for (const search of ["alphabeta", "mcts"] as const) {
    test(`an aborted ${search} search gives what its node count replays, and keeps what it learned`, async () => {
      const [aborted, replayed] = await run(async ({ Engine, Position }, search) => {
        const [engine, position, controller] = [
          await Engine.create({ search }),
          new Position("e5"),
          new AbortController(),
        ];
        const first = await engine.search(position, { signal: controller.signal, onInfo: () => controller.abort() });
        const aborted = [first, await engine.search(position, { nodes: 3000 })];
        await engine.newGame();
        const replayed = await Promise.all([first.nodes, 3000].map((nodes) => engine.search(position, { nodes })));
        return [aborted, replayed].map((reports) => reports.map(({ pv, nodes }) => ({ pv, nodes })));
      }, search);
      assert.deepEqual(aborted, replayed);
    });
  }

  test("a signal that is already aborted still gets a move", async () => {
    const report = await run(async ({ Engine, Position }) =>
      (await Engine.create()).solve(new Position("e5"), { signal: AbortSignal.abort() }),
    );
    assert.match(`${report.solution} ${report.bestMove}`, /^unknown [d-f][4-6]$/);
  });

  test("a callback that throws, or close, ends an endless search", async () => {
    const causes = await run(async ({ Engine, Position }) => {
      const [engine, signal] = [await Engine.create(), new AbortController().signal];
      const search = (onInfo: () => void) => engine.search(new Position(), { signal, onInfo }).catch(String);
      return [await search(() => JSON.parse("")), await search(() => engine.close()), await search(() => {})];
    });
    assert.match(causes.join("\n"), /^SyntaxError.*\nError: the engine is closed\nError: the engine is closed$/);
  });

  test("a review reports its progress, and can be aborted", async () => {
    const { review, counts, aborted } = await run(async ({ Engine, Game }) => {
      const [engine, counts] = [await Engine.create(), [] as string[]];
      const aborted = await engine.review("e5 d6", { nodes: 1e12, signal: AbortSignal.timeout(50) }).catch(String);
      const onProgress = (judged: number, total: number) => counts.push(`${judged}/${total}`);
      const review = await engine.review(Game.read("a3 b2 c1 c3 a1 a2 b1", { game: "classic" }), { onProgress });
      return { review, counts, aborted };
    });
    const { move, label, before, after, missedWin } = review.moves[3];
    assert.deepEqual([move, label, before, after, missedWin], ["c3", "blunder", 0.5, 0, false]);
    assert.deepEqual([review.moves[3].refutation[0], review.moves[0].refutation, review.warnings], ["a1", [], []]);
    assert.deepEqual([review.summary.o.blunders, counts[0], counts.at(-1)], [1, "1/7", "7/7"]);
    assert.match(aborted as string, /^TimeoutError/);
  });

  test("the network's value and policy, from the embedded network or another", async () => {
    const file = inRepository("tests/data/format-1.net").toString("base64");
    const [own, other, classic, ...reviews] = await run(async ({ Engine, Position }, file) => {
      const engine = await Engine.create();
      const own = engine.evaluate(new Position("e5"));
      const ownReview = engine.review("e5 d6", { nodes: 100 });
      engine.setNetwork(Uint8Array.from(atob(file), (symbol) => symbol.charCodeAt(0)));
      return Promise.all([
        own,
        engine.evaluate(new Position("e5")),
        engine.evaluate(new Position({ game: "classic" })),
        ownReview,
        engine.review("e5 d6", { nodes: 100 }),
      ]);
    }, file);
    assert.ok(own && own.score.expected < 0.5);
    assert.equal(Object.keys(own.policy).sort().join(" "), "d4 d5 d6 e4 e6 f4 f5 f6");
    assert.notDeepEqual(own, other);
    assert.equal(classic, null);
    assert.notDeepEqual(reviews[0], reviews[1]);
  });

  test("bad input to an engine names its cause, and the engine still works", async () => {
    const outcomes = await run(async ({ Engine, Position }) => {
      const [engine, position] = [await Engine.create(), new Position("e5")];
      const calls = {
        "unknown option 'contempt'": Engine.create({ contempt: 1 } as never),
        "cannot allocate a Hash of 8192 MiB": Engine.create({ hash: 8192 }),
        "expert, normal, easy": engine.configure({ level: "best" as never }),
        "give a limit": engine.search(position),
        "nodes cannot be '-1'": engine.search(position, { nodes: -1 }),
        "unknown limit 'node'": engine.search(position, { node: 5 } as never),
        "illegal move 'a1'": engine.search(position, { nodes: 1, searchmoves: ["a1"] }),
        "expected a Position": engine.search("e5" as never, { nodes: 1 }),
        network: engine.setNetwork(new Uint8Array(9)),
        taken: engine.review("e5 e5"),
        "^100$": engine.search(position, { nodes: 100 }).then((report) => report.nodes),
      };
      return Promise.all(Object.entries(calls).map(async ([cause, call]) => [cause, await call.then(String, String)]));
    });
    for (const [cause, found] of outcomes) assert.match(found, new RegExp(cause));
  });
}
