// A game's tree, texts of several games, and the book.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inRepository, type Run } from "./platforms.js";

const MOVETEXT = "{Two ideas.} 1. e5 $1 {The centre.} 1... d6 ({Or} 1... e6 $6 2. e9 (2. d9 a8)) 2. a9 c7 *";
const PGN = `[Event "Study"]\n[Tiebreak "count"]\n\n${MOVETEXT}\n`;

const movetext = (pgn: string) => pgn.split("\n\n")[1].replaceAll("\n", " ");

export function testGames(run: Run): void {
  test("a game keeps its comments, glyphs and variations", async () => {
    const [moves, node, missing, pgn] = await run(({ Game }, text) => {
      const game = Game.read(text);
      return [game.moves, game.node(["e5", "e6"]), game.node(["e5", "e4"]), game.clone().pgn()] as const;
    }, PGN);
    const replies = [
      { move: "e9", replies: [] },
      { move: "d9", replies: [{ move: "a8", replies: [] }] },
    ];
    assert.deepEqual(node, { move: "e6", glyphs: [6], commentBefore: "Or", replies });
    assert.deepEqual([moves.join(" "), missing, movetext(pgn)], ["e5 d6 a9 c7", undefined, MOVETEXT]);
  });

  test("edits, and an earlier tree undoes them", async () => {
    const pgns = await run(({ Game }) => {
      const game = Object.assign(new Game(undefined, ["e5", "d6"]), { result: "p1win" });
      const before = game.tree;
      const edits = [
        () => game.add(["e5", "e6", "e9"], { glyphs: [2], comment: "Too soon." }),
        () => game.moves.push("a9"),
        () => game.promote([40, "e6"]),
        () => game.remove(["e5", "e6"]),
        () => Object.assign(game, { tree: before }),
      ];
      return edits.map((edit) => {
        edit();
        return game.pgn();
      });
    });
    assert.deepEqual(pgns.map(movetext), [
      "1. e5 d6 (1... e6 2. e9 $2 {Too soon.}) 1-0",
      "1. e5 d6 (1... e6 2. e9 $2 {Too soon.}) 2. a9 1-0",
      "1. e5 e6 (1... d6 2. a9) 2. e9 $2 {Too soon.} *",
      "1. e5 d6 2. a9 *",
      "1. e5 d6 *",
    ]);
  });

  test("a variation may repeat the main move", async () => {
    const pgn = await run(({ Game }) => {
      const game = Game.read('[Event "?"]\n\n1. e5 d6 (1... d6 2. a9) *');
      game.add(["e5", "d6", "a9", "c7"]);
      return game.pgn();
    });
    assert.equal(movetext(pgn), "1. e5 d6 (1... d6 2. a9 c7) *");
  });

  test("every game of a text is read, and a bad one throws or spoils only itself", async () => {
    const text = "e5 d6\ne5 e5\na1";
    const found = await run(({ Game }, text) => {
      const errors: string[] = [];
      const games = Game.readAll(text, { onError: (error) => errors.push(error.message) });
      return [...games.map((game) => game.moves.join(" ")), ...errors].join("|");
    }, text);
    assert.match(found, /^e5 d6\|a1\|line 2: [^|]*taken[^|]*$/);
    const strict = run(({ Game }, text) => Game.readAll(text), text);
    await assert.rejects(strict, /taken/);
  });

  for (const tiebreak of ["draw", "count"] as const) {
    test(`the ${tiebreak} rule's book has every first move, and the engine plays its best`, async () => {
      const { rows, groups, report } = await run(async ({ Book, Engine, Position }, tiebreak) => {
        const position = new Position({ tiebreak });
        const report = await (await Engine.create({ ownBook: true, tiebreak })).search(new Position(), { nodes: 1 });
        return { rows: (await Book.load()).moves(position), groups: position.distinctMoves(), report };
      }, tiebreak);
      assert.deepEqual(rows.map(({ move, same }) => [move, ...same].sort()).sort(), groups);
      assert.deepEqual([groups.length, report.pv, report.score], [15, rows[0].pv, rows[0].score]);
    });
  }

  test("a certificate is a book", async () => {
    const file = inRepository("tests/data/format-2.certificate").toString("base64");
    const { rows, report } = await run(async ({ Book, Engine, Position }, file) => {
      const bytes = Uint8Array.from(atob(file), (symbol) => symbol.charCodeAt(0));
      const position = new Position(atob(file).split("\n")[0].split(" ").slice(5).join(" "));
      const engine = await Engine.create({ ownBook: true });
      await engine.setBook(bytes);
      return { rows: (await Book.load(bytes)).moves(position), report: await engine.search(position, { nodes: 9 }) };
    }, file);
    assert.deepEqual([rows[0].solution, rows[0].score, report.bestMove, report.nodes], ["draw", null, rows[0].move, 0]);
  });
}
