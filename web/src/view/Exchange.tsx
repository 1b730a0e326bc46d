// Games into the page and out of it, as text.

import type { Notation, Reading, Tiebreak, Variant } from "ninefold";
import { useId, useRef, useState } from "preact/hooks";
import { messageOf } from "../state/notices";
import { analysisLink, type Page, reviewLink } from "../state/page";
import { fromText } from "../state/study";
import { Button, Dialog, Select } from "./controls";
import { usePaste } from "./hooks";

export const RULES = { ultimate: "Ultimate", count: "Ultimate, most boards", classic: "Classic" };
export type Rules = keyof typeof RULES;

const NOTATIONS = {
  a1: "e5 d6",
  rowcol: "4 4, 3 3 (row, column)",
  index: "40 36 (index)",
  "board-cell": "5-5 5-1 (board, cell)",
};

export function rulesOf({ game, tiebreak }: { game: Variant; tiebreak: Tiebreak }): Rules {
  return game === "ultimate" && tiebreak === "count" ? tiebreak : game;
}

export function readingOf(rules: Rules): Reading {
  return rules === "count" ? { tiebreak: rules } : { game: rules };
}

interface ImportProps {
  page: Page;
  tab: "analyse" | "review";
  /** For text that does not name its own. */
  rules: Rules;
}

/** Opens a text in a tab. Returns why it cannot be read, or else "". */
function openText({ page, tab }: ImportProps, text: string, reading: Reading): string {
  try {
    const { study, warnings } = fromText(text, reading);
    if (tab === "review" && study.tree.length === 0) return "A review needs a game with moves, and this is a position.";
    page.notices.replace("paste", warnings.map((warning) => `Read with a warning: ${warning}.`).join(" "));
    page.go(tab === "review" ? reviewLink(study) : analysisLink(study));
    return "";
  } catch (cause) {
    return `This text cannot be read: ${messageOf(cause)}.`;
  }
}

interface Draft {
  text: string;
  error: string;
}

/** The dialog for pasting, which also takes a paste anywhere on the page: it opens only if that cannot be read. */
export function Import(props: ImportProps) {
  const [draft, setDraft] = useState<Draft | undefined>(undefined);
  const close = () => setDraft(undefined);
  usePaste((text) => {
    const error = openText(props, text, readingOf(props.rules));
    if (error) setDraft({ text, error });
  });
  return (
    <>
      <Button icon="paste" label="Paste" onClick={() => setDraft({ text: "", error: "" })} />
      {draft && (
        <Dialog title={props.tab === "review" ? "Paste a game" : "Paste a game or a position"} onClose={close}>
          <ImportForm {...props} draft={draft} onDone={close} />
        </Dialog>
      )}
    </>
  );
}

export function ImportForm({ draft, onDone, ...props }: ImportProps & { draft?: Draft; onDone?: () => void }) {
  const [text, setText] = useState(draft?.text ?? "");
  const [error, setError] = useState(draft?.error ?? "");
  const [rules, setRules] = useState(props.rules);
  const [notation, setNotation] = useState<Notation>("a1");
  const submit = (event: Event) => {
    event.preventDefault();
    const error = openText(props, text, { ...readingOf(rules), notation });
    setError(error);
    if (!error) onDone?.();
  };
  return (
    <form onSubmit={submit}>
      <label class="field">
        <span>Moves, a PGN, a FEN, or a link to uttt.ai or to this page</span>
        <textarea
          rows={5}
          spellcheck={false}
          autocapitalize="off"
          placeholder="1. e5 d6 2. c8"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
        />
      </label>
      <div class="row">
        <Select label="Rules, unless it names them" options={RULES} value={rules} onChange={setRules} />
        <Select label="Notation" options={NOTATIONS} value={notation} onChange={setNotation} />
      </div>
      <p class="error" role="alert">
        {error}
      </p>
      <button type="submit" class="button primary">
        {props.tab === "review" ? "Review it" : "Open it"}
      </button>
    </form>
  );
}

/** The dialog for copying. `texts` is called only when it opens. */
export function Export({ texts }: { texts: () => Record<string, string> }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon="share" label="Copy" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Copy" onClose={() => setOpen(false)}>
          {Object.entries({ Link: location.href, ...texts() }).map(([label, text]) => (
            <Copyable key={label} label={label} text={text} />
          ))}
        </Dialog>
      )}
    </>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  const [field, id] = [useRef<HTMLTextAreaElement>(null), useId()];
  const [outcome, setOutcome] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      field.current?.select();
      setOutcome("The browser refused: copy the selected text");
    }
  };
  return (
    <div class="field copyable">
      <div class="row">
        <label for={id}>{label}</label>
        <span role="status">{outcome}</span>
        <Button kind="quiet" icon="share" label={`Copy ${label === "Link" ? "link" : label}`} onClick={copy} />
      </div>
      <textarea ref={field} id={id} readOnly rows={text.includes("\n") ? 6 : 2} value={text} />
    </div>
  );
}
