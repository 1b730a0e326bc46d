import { useRef, useState } from "preact/hooks";
import { backUp } from "../state/backup";
import { messageOf } from "../state/notices";
import type { Page } from "../state/page";
import { localDate } from "../state/round";
import { Button } from "./controls";
import { download } from "./download";

export function BackupCard({ page }: { page: Page }) {
  const { store, isPersistent } = page;
  const picker = useRef<HTMLInputElement>(null);
  const [error, setError] = useState("");
  const save = () => download(`ninefold-backup-${localDate(Date.now(), "-")}.json`, [backUp(store)]);
  const load = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    try {
      if (file) await page.restore(file);
      setError("");
    } catch (cause) {
      setError(`${file?.name} cannot be restored: ${messageOf(cause)}.`);
    }
    // The same file can then be chosen again.
    input.value = "";
  };
  return (
    <section class="card prose" aria-label="Backup">
      <h2>Backup</h2>
      <p class="aside">
        Games, points, analyses and puzzles are kept only in this browser.{" "}
        {isPersistent.value
          ? "It has agreed to keep them until you clear the site's data."
          : "It may clear them by itself: Safari does after seven days without a visit."}{" "}
        A backup holds them all. Restoring one adds it to what is here.
      </p>
      <div class="row wrapping">
        <Button icon="paste" label="Save a backup" onClick={save} />
        <Button icon="promote" label="Restore a backup" onClick={() => picker.current?.click()} />
        <input ref={picker} type="file" hidden onChange={(event) => load(event.currentTarget)} />
      </div>
      <p class="error" role="alert">
        {error}
      </p>
    </section>
  );
}
