import { nearlyWon, stored, WINNING_MOVE } from "../games";
import { expect, test } from "./fixtures";

test.use({ hasEngine: false });

test("a reload restores the game, the setup and the points", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a", { opponent: "normal" })));
  const { play } = tab();
  play.move(WINNING_MOVE);
  play.restart({ opponent: "person", tiebreak: "count" });
  for (const move of ["e5", "d6"]) play.move(move);

  const reloaded = tab();
  expect(reloaded.play.round.value).toEqual(play.round.value);
  expect(reloaded.play.position.value.tiebreak).toBe("count");
  expect(reloaded.library.pointsOf("player")).toBe(30);
  expect(reloaded.notices.list.value).toEqual([]);
  for (const text of storage.items.values()) expect(JSON.parse(text).format).toBe(1);
});

test("a new game keeps one that has begun", ({ tab }) => {
  const { play, library } = tab();
  play.restart({ opponent: "person" });
  play.move("e5");
  const first = play.round.value;
  play.restart();
  play.restart();
  expect(library.unfinished.value).toEqual([first]);
  expect(tab(`#play?game=${first.id}`).play.round.value.moves).toEqual(["e5"]);
});

test("two tabs that never hear of each other both keep their points", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  storage.setItem(...stored(nearlyWon("b", { opponent: "expert" })));
  for (const { play } of [tab("#play?game=a"), tab("#play?game=b")]) play.move(WINNING_MOVE);
  expect(tab().library.pointsOf("player")).toBe(110);
});

test("a stale tab neither undoes a result nor counts it twice", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const [winner, again, quitter] = [tab(), tab(), tab()];
  winner.play.move(WINNING_MOVE);
  again.play.move(WINNING_MOVE);
  quitter.play.resign();
  expect(quitter.play.round.value).toEqual(winner.play.round.value);
  expect(tab().library.leaderboard.value).toMatchObject([{ points: 10, wins: 1, losses: 0 }]);
});

test("a hint in one tab costs the points in another", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const [one, other] = [tab(), tab()];
  one.play.askForHint();
  other.play.move(WINNING_MOVE);
  expect(other.library.leaderboard.value).toMatchObject([{ points: 0, wins: 1 }]);
});

const DAMAGE = {
  "cut short": stored(nearlyWon("bad"))[1].slice(0, 50),
  null: "null",
  "with no format": JSON.stringify(nearlyWon("bad")),
  "with an illegal move": stored(nearlyWon("bad", {}, { moves: ["e5", "a1"] }))[1],
  "with a bad position": stored(nearlyWon("bad", { fen: "9/9" }))[1],
  "with a date out of range": stored(nearlyWon("bad", {}, { savedAt: 1e99 }))[1],
};
for (const [name, text] of Object.entries(DAMAGE)) {
  test(`a record that is ${name} is set aside, and the rest opens`, ({ storage, tab }) => {
    storage.setItem(...stored(nearlyWon("good")));
    storage.setItem("ninefold/finished/bad", text);
    const { play, notices } = tab();
    expect(notices.list.value).toEqual([expect.stringContaining("damaged")]);
    expect(play.round.value.id).toBe("good");
    expect([...storage.items.values()]).toContain(text);
    expect(tab().notices.list.value).toEqual([]);
  });
}

test("a newer format is never overwritten", ({ storage, tab }) => {
  const [key, text] = ["ninefold/settings/page", '{"format":2,"theme":{"hue":7}}'];
  storage.setItem(key, text);
  const { library, notices } = tab();
  library.configure({ theme: "dark" });
  expect(library.settings.value.theme).toBe("dark");
  expect(notices.list.value).toEqual([expect.stringContaining("newer")]);
  expect(storage.getItem(key)).toBe(text);
});

test("a win is kept while the storage is full, and saved once there is room", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const { play, library, notices } = tab();
  storage.isFull = true;
  play.move(WINNING_MOVE);
  expect(notices.list.value).toEqual([expect.stringContaining("full")]);
  expect(library.pointsOf("player")).toBe(10);
  expect(tab().play.round.value).toEqual(nearlyWon("a"));

  storage.isFull = false;
  play.restart();
  expect(notices.list.value).toEqual([]);
  expect(tab().library.pointsOf("player")).toBe(10);
  expect(tab().library.unfinished.value).toEqual([]);
});

test("refused storage is told of once, and play goes on", ({ storage, tab }) => {
  storage.isRefused = true;
  const { play, notices } = tab();
  expect(notices.list.value).toEqual([expect.stringContaining("refuses")]);
  notices.dismiss(notices.list.value[0] ?? "");
  play.restart({ opponent: "person" });
  for (const move of ["e5", "d6"]) play.move(move);
  expect(play.round.value.moves).toEqual(["e5", "d6"]);
  expect(notices.list.value).toEqual([]);
});
