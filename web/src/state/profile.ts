// A player's name.

export const DEFAULT_PROFILE = "player";
const LONGEST = 20;

/** The name as it is kept. Throws if it would not show well. */
export function profileName(text: string): string {
  const name = text.trim().replace(/\s+/g, " ").normalize("NFC");
  // Scripts and emoji need the two joiners.
  if (/(?!\u200c|\u200d)[\p{Cc}\p{Cf}\p{Cs}]/u.test(name)) throw new Error("A name cannot hold invisible characters.");
  if (!/[\p{L}\p{N}\p{P}\p{S}]/u.test(name)) throw new Error("A profile needs a name.");
  if (name.length > 8 * LONGEST || [...new Intl.Segmenter().segment(name)].length > LONGEST) {
    throw new Error(`A name has at most ${LONGEST} characters.`);
  }
  return name;
}

/** What all the spellings of one name share. It goes through upper case, so that `ß` meets `SS`. */
export function profileKey(name: string): string {
  return name.toUpperCase().toLowerCase().normalize("NFC");
}
