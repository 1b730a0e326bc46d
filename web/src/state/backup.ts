// A file that holds everything in the store.

import * as v from "valibot";
import type { Library } from "./library";
import { decode, encode, type Store } from "./store";

/** Several times what a browser's storage holds. */
const LARGEST_FILE = 50_000_000;
const KIND = "ninefold backup";

const BackupSchema = v.object({ kind: v.literal(KIND), records: v.record(v.string(), v.string()) });

/** Each record is kept as its text, so that damaged and newer ones survive too. */
export function backUp(store: Store): string {
  return `${encode({ kind: KIND, savedAt: Date.now(), records: store.texts() })}\n`;
}

/** Adds a backup's records to those present, and offers to undo that. A bad file throws, and changes nothing. */
export async function restore(file: Blob, store: Store, library: Library): Promise<void> {
  if (file.size > LARGEST_FILE) throw new Error("it is larger than 50 MB, so it is not a backup of this page");
  const { changes, damaged } = library.merge(recordsOf(await file.text()));
  const outcome = changes.length ? "Restored the backup." : "The backup holds nothing new.";
  store.writeWithUndo(changes, damaged ? `${outcome} Damaged records in it were left out: ${damaged}.` : outcome);
}

function recordsOf(text: string): Record<string, string> {
  try {
    const backup = decode(text);
    if (backup) return v.parse(BackupSchema, backup).records;
  } catch {
    throw new Error(text.includes(KIND) ? "it is damaged or cut short" : "it is not a backup of this page");
  }
  throw new Error("it was made by a newer version of this page");
}
