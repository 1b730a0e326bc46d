import { Engine } from "ninefold";
import { backUp } from "../../src/state/backup";
import type { Page } from "../../src/state/page";
import { gameOf, type Round } from "../../src/state/round";
import { nearlyWon, stored, WINNING_MOVE } from "../games";
import { expect, type MemoryStorage, test, until } from "./fixtures";
import release from "./release-storage.json" with { type: "json" };

test.use({ hasEngine: false });

/** `release-storage.json` is the storage of version 0.1.1, after two profiles had played and solved puzzles. */
function fill(storage: MemoryStorage): void {
  for (const [key, text] of Object.entries(release)) storage.setItem(key, text);
}

function undo({ notices }: Page): void {
  const action = notices.actionOf(notices.list.value.at(-1) ?? "");
  expect(action?.label).toBe("Undo");
  action?.run();
}

const contents = ({ library }: Page) => ({
  games: [library.finished.value, library.unfinished.value],
  profiles: library.profiles.value,
  leaderboard: library.leaderboard.value,
  solved: library.solved.records.value,
});

test("what version 0.1.1 stored opens whole, and unchanged", ({ storage, tab }) => {
  fill(storage);
  const { library, notices, play } = tab("#games");
  expect(notices.list.value).toEqual([]);
  expect(Object.fromEntries(storage.items)).toEqual(release);
  for (const [key, text] of Object.entries(release)) {
    const { format: _, ...record } = JSON.parse(text);
    if (key.includes("finished/")) expect(library.round(record.id)).toEqual(record);
    if (key.includes("settings/")) expect(library.settings.value).toMatchObject(record);
  }
  expect([library.finished.value.length, library.unfinished.value.length]).toEqual([3, 3]);
  expect(library.profiles.value).toEqual(["Ada", "player", "Zoë"]);
  expect([library.pointsOf("Ada"), library.pointsOf("player"), play.profile.value]).toEqual([30, 10, "Zoë"]);
  expect(library.solved.all()).toEqual([{ clean: true }, { clean: false }]);
});

test("a backup restores every record, even a damaged or a newer one", async ({ storage, tab }) => {
  fill(storage);
  storage.setItem("ninefold/finished/damaged", "{");
  storage.setItem("ninefold/finished/newer", '{"format":2}');
  const page = tab("#analyse?moves=e5d6.1-d4");
  page.puzzles.forfeitStar();
  page.library.deleteGame(page.library.unfinished.value[0] as Round);
  const [backup, before] = [backUp(page.store), new Map(storage.items)];

  storage.clear();
  const empty = tab("#games");
  await empty.restore(new Blob(["\ufeff", backup.replaceAll("\n", "\r\n")]));
  expect(storage.items).toEqual(before);
  expect(contents(empty)).toEqual(contents(page));
  expect([empty.play.profile.value, empty.linkTo("analyse")]).toEqual(["Zoë", "#analyse?moves=e5d6.1-d4"]);
});

test("a restore keeps later work, and can be undone", async ({ storage, tab }) => {
  for (const id of ["hinted", "won", "gone"]) storage.setItem(...stored(nearlyWon(id)));
  const page = tab("#play?game=hinted");
  const backup = new Blob([backUp(page.store)]);
  page.play.assist();
  page.open("#play?game=won");
  page.play.move(WINNING_MOVE);
  storage.removeItem("ninefold/unfinished/gone");
  const before = new Map(storage.items);

  await page.restore(backup);
  expect(page.library.unfinished.value).toMatchObject([{ id: "hinted", assisted: true }, { id: "gone" }]);
  expect(page.library.pointsOf("player")).toBe(10);
  undo(page);
  expect(storage.items).toEqual(before);
});

const BAD_BACKUPS = {
  "not a backup": '[White "Ada"]\n\n1. e5 *',
  "cut short": '{"format":1,"kind":"ninefold backup","records":{"a',
  "newer version": '{"format":2,"kind":"ninefold backup"}',
};
for (const [cause, text] of Object.entries(BAD_BACKUPS)) {
  test(`a file is refused with "${cause}"`, async ({ storage, tab }) => {
    await expect(tab().restore(new Blob([text]))).rejects.toThrow(cause);
    expect(storage.length).toBe(0);
  });
}

test("a deleted game stays deleted, whatever a stale tab does", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const [deleter, mover, hinter, quitter] = [tab(), tab(), tab(), tab()];
  deleter.library.deleteGame(deleter.play.round.value);
  mover.play.move(WINNING_MOVE);
  hinter.play.undo();
  quitter.play.resign();
  for (const { play } of [deleter, mover, hinter, quitter]) expect(play.wasDeleted.value).toBe(true);
  expect(contents(tab()).games).toEqual([[], []]);
});

const DESTRUCTIONS: Record<string, (page: Page) => void> = {
  "deleting a past game": ({ library }) => library.deleteGame(library.finished.value[0] as Round),
  "deleting an unfinished game": ({ library }) => library.deleteGame(library.unfinished.value[0] as Round),
  "deleting a profile": ({ library }) => library.deleteProfile("Ada"),
  "deleting the default profile": ({ library }) => library.deleteProfile("player"),
};
for (const [name, destroy] of Object.entries(DESTRUCTIONS)) {
  test(`${name} is undone at once, or from the trash after a reload`, ({ storage, tab }) => {
    fill(storage);
    const page = tab("#games");
    const before = contents(page);
    destroy(page);
    expect(contents(page)).not.toEqual(before);
    undo(page);
    expect(contents(page)).toEqual(before);

    destroy(page);
    const reloaded = tab("#games");
    reloaded.library.emptyTrash();
    expect(reloaded.library.trash.value).toEqual([]);
    undo(reloaded);
    for (const deleted of reloaded.library.trash.value) reloaded.library.undelete(deleted);
    expect(contents(reloaded)).toEqual(before);
  });
}

test("a renamed profile keeps its games and points", ({ storage, tab }) => {
  fill(storage);
  const page = tab("#games");
  const { library, play } = page;
  play.restart({}, "Ada");
  const before = contents(page);
  expect(() => library.renameProfile("Ada", "ZOË")).toThrow("already");
  library.renameProfile("Ada", "Bo");
  expect([library.profiles.value, library.pointsOf("Bo")]).toEqual([["Bo", "player", "Zoë"], 30]);
  expect(play.profile.value).toBe("Bo");
  undo(page);
  expect(contents(page)).toEqual(before);
});

test("a resignation can be taken back, at the cost of the points", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const { play, library } = tab();
  play.resign();
  play.undoResignation();
  play.move(WINNING_MOVE);
  expect(library.leaderboard.value).toMatchObject([{ points: 0, wins: 1, losses: 0 }]);
});

test("another tab's choice of profile changes neither this game's nor the next one's", ({ storage, tab }) => {
  storage.setItem(...stored(nearlyWon("a")));
  const [{ play, store, library }, other] = [tab(), tab()];
  other.play.restart({}, other.library.addProfile("Bo"));
  store.changed(null);
  play.move(WINNING_MOVE);
  expect([play.profile.value, library.pointsOf("player")]).toEqual(["player", 10]);
  play.restart();
  expect(play.round.value.profile).toBe("player");
});

test("a game is saved only once a person has acted in it", async ({ tab }) => {
  const { play, library, link } = tab("", Engine.create);
  play.restart({ side: "o" });
  await until(() => play.canMove.value);
  expect(library.unfinished.value).toEqual([]);
  expect(tab(link.value).notices.list.value).toEqual([]);
  play.move(play.position.value.moves()[0] ?? "");
  expect(library.unfinished.value[0]?.moves).toHaveLength(2);
});

test("a link to an unknown game says so", ({ tab }) => {
  expect(tab("#play?game=unknown").notices.list.value).toEqual([expect.stringContaining("another browser")]);
});

test("a PGN's date is the local one", () => {
  const zone = process.env.TZ;
  process.env.TZ = "Pacific/Auckland";
  const { tags } = gameOf(nearlyWon("a", {}, { savedAt: Date.UTC(2026, 11, 31, 20) }));
  if (zone) process.env.TZ = zone;
  else delete process.env.TZ;
  expect(tags.Date).toBe("2027.01.01");
});
