import { Engine } from "ninefold";
import type { Play } from "../../src/state/play";
import { isOver, type Round, resultOf, type Setup } from "../../src/state/round";
import { nearlyWon, stored, WINNING_MOVE, X_WINS } from "../games";
import { expect, test, until } from "./fixtures";

async function playOut(play: Play, moves: string[]): Promise<void> {
  for (const move of moves) {
    play.move(move);
    await until(() => play.canMove.value || isOver(play.round.value));
  }
}

const PRIZES: [Partial<Setup>, Partial<Round>, number][] = [
  [{ opponent: "easy" }, {}, 10],
  [{ opponent: "normal", tiebreak: "count" }, {}, 30],
  [{ opponent: "expert" }, {}, 100],
  [{ opponent: "expert" }, { assisted: true }, 0],
  [{ opponent: "expert", fen: "9/9/9/9/9/9/9/9/9 x 1 0000" }, {}, 0],
  [{ opponent: "skill", skill: 20 }, {}, 0],
  [{ opponent: "person" }, {}, 0],
];
for (const [setup, details, points] of PRIZES) {
  test(`a win with ${JSON.stringify({ ...setup, ...details })} earns ${points}`, ({ storage, tab }) => {
    storage.setItem(...stored(nearlyWon("a", setup, details)));
    const { play, library } = tab();
    play.move(WINNING_MOVE);
    expect(resultOf(play.round.value)).toBe("p1win");
    expect(library.pointsOf("player")).toBe(points);
  });
}

test("the leaderboard joins a name's spellings, shares ranks, and pays no repeated win", ({ storage, tab }) => {
  const names = ["Groß", "GROSS", "Ada", "Bo"];
  for (const profile of names) storage.setItem(...stored(nearlyWon(profile, {}, { profile })));
  const page = tab();
  for (const name of names) {
    page.open(`#play?game=${encodeURIComponent(name)}`);
    if (name === "Bo") page.play.resign();
    else page.play.move(WINNING_MOVE);
  }
  const best = { level: "easy", moves: (X_WINS.length + 1) / 2 };
  expect(page.library.leaderboard.value).toEqual([
    { rank: 1, profile: "Ada", points: 10, wins: 1, draws: 0, losses: 0, best },
    { rank: 1, profile: "Groß", points: 10, wins: 2, draws: 0, losses: 0, best },
    { rank: 3, profile: "Bo", points: 0, wins: 0, draws: 0, losses: 1, best: undefined },
  ]);
});

test("a profile's name is tidied, and refused if it would not show", ({ tab }) => {
  const { library } = tab();
  expect(library.addProfile("  Zoe\u0308 \t L ")).toBe("Zoë L");
  expect(library.addProfile("ZOË l")).toBe("Zoë L");
  expect(library.addProfile("👩‍🚀".repeat(20))).toHaveLength(100);
  expect(() => library.addProfile(" \u0308")).toThrow("needs a name");
  expect(() => library.addProfile("a\u202eb")).toThrow("invisible");
  expect(() => library.addProfile("a".repeat(21))).toThrow("at most 20");
  expect(tab().library.profiles.value).toHaveLength(3);
});

for (const opponent of ["easy", "normal", "expert", "skill"] as const) {
  test(`${opponent} opens for X, and takes no move of yours meanwhile`, async ({ tab }) => {
    const { play } = tab();
    play.restart({ opponent, side: "o" });
    play.move("e5");
    expect(play.round.value.moves).toEqual([]);
    await until(() => play.canMove.value);
    expect(play.round.value.moves).toHaveLength(1);
  });
}

test("undo takes back the answer too, and drops an answer under way", async ({ tab }) => {
  const { play } = tab();
  await playOut(play, ["e5"]);
  play.undo();
  expect(play.round.value).toMatchObject({ moves: [], assisted: true });
  play.move("e5");
  play.undo();
  await playOut(play, ["a9"]);
  expect(play.round.value.moves).toEqual(["a9", expect.stringMatching(/^[a-c][7-9]$/)]);
});

test("a hint finds a win in one, and ends with the move", async ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const { play } = tab();
  play.askForHint();
  play.move(await until(() => play.hint.value?.move));
  expect(resultOf(play.round.value)).toBe("p1win");
  expect(play.hint.value).toBeUndefined();
});

test("an illegal move, or one while looking back, changes nothing", ({ tab }) => {
  const { play } = tab();
  play.restart({ opponent: "person" });
  play.move("e5");
  play.move("a1");
  play.show(0);
  play.move("d6");
  expect(play.round.value.moves).toEqual(["e5"]);
});

test("in the classic game you are X, a fork beats the policy, and the end takes no marks", async ({ tab }) => {
  const { play, library } = tab();
  play.restart({ game: "classic", side: "o" });
  await playOut(play, ["a3", "c1", "a1", "b1", "c2"]);
  expect(play.round.value.moves).toEqual(["a3", "b2", "c1", "c3", "a1", "a2", "b1"]);
  expect(resultOf(play.round.value)).toBe("p1win");
  expect(library.leaderboard.value).toEqual([]);
});

test("an engine that fails to start says why, and the game goes on once it does", async ({ tab }) => {
  let starts = 0;
  const { play, thinker } = tab("", () => (starts++ ? Engine.create() : Promise.reject(new Error("no worker"))));
  play.move("e5");
  expect(await until(() => thinker.failure.value)).toBe("no worker");
  thinker.restart();
  await until(() => play.canMove.value);
  expect(thinker.failure.value).toBeUndefined();
});
