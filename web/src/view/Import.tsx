// Games into the page, as pasted text.

import type { Notation, Reading } from "ninefold";
import { useState } from "preact/hooks";
import { messageOf } from "../state/notices";
import { analysisLink, type Page, reviewLink } from "../state/page";
import { fromText, type Pasted } from "../state/paste";
import type { Study } from "../state/study";
import { Button, Dialog, Select } from "./controls";
import { usePaste } from "./hooks";
import { Row, Rows } from "./List";
import { RULES, type Rules, readingOf } from "./rules";
import { count, resultName, rulesName, titleOf } from "./words";

const NOTATIONS = {
  a1: "e5 d6",
  rowcol: "4 4, 3 3 (row, column)",
  index: "40 36 (index)",
  "board-cell": "5-5 5-1 (board, cell)",
};

interface ImportProps {
  page: Page;
  tab: "analyse" | "review";
  /** For text that does not name its own. */
  rules: Rules;
}

/** A text that has not been opened, as it cannot be read or holds several games. */
interface Draft {
  text: string;
  error?: string;
  choice?: Pasted;
}

function open({ page, tab }: ImportProps, study: Study): void {
  page.notices.replace("paste", study.game.warnings.map((warning) => `Read with a warning: ${warning}.`).join(" "));
  page.go(tab === "review" ? reviewLink(study) : analysisLink(study));
}

/** Opens a text's one game in a tab, or else returns what the user must see first. */
function openText(props: ImportProps, text: string, reading: Reading): Draft | undefined {
  try {
    const pasted = fromText(text, reading);
    const [study, second] = pasted.studies as [Study, Study?];
    if (second || pasted.errors.length > 0) return { text, choice: pasted };
    if (!canOpen(props, study)) return { text, error: "A review needs a game with moves, and this is a position." };
    open(props, study);
    return undefined;
  } catch (cause) {
    return { text, error: `This text cannot be read: ${messageOf(cause)}.` };
  }
}

function canOpen({ tab }: ImportProps, { game }: Study): boolean {
  return tab === "analyse" || game.moves.length > 0;
}

/** The dialog for pasting. It also takes a paste anywhere on the page, and then opens only if it has to ask. */
export function Import(props: ImportProps) {
  const [draft, setDraft] = useState<Draft | undefined>(undefined);
  const close = () => setDraft(undefined);
  usePaste((text) => setDraft(openText(props, text, readingOf(props.rules))));
  return (
    <>
      <Button icon="paste" label="Paste" onClick={() => setDraft({ text: "" })} />
      {draft && (
        <Dialog title={props.tab === "review" ? "Paste a game" : "Paste a game or a position"} onClose={close}>
          <ImportForm {...props} first={draft} onDone={close} />
        </Dialog>
      )}
    </>
  );
}

export function ImportForm({ first, onDone, ...props }: ImportProps & { first?: Draft; onDone?: () => void }) {
  const [{ text, error, choice }, setDraft] = useState(first ?? { text: "" });
  const [rules, setRules] = useState(props.rules);
  const [notation, setNotation] = useState<Notation>("a1");
  const submit = (event: Event) => {
    event.preventDefault();
    const draft = openText(props, text, { ...readingOf(rules), notation });
    setDraft(draft ?? { text });
    if (!draft) onDone?.();
  };
  const choose = (study: Study) => {
    open(props, study);
    onDone?.();
  };
  if (choice) return <GameChoice {...props} {...choice} onChoose={choose} onBack={() => setDraft({ text })} />;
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
          onInput={(event) => setDraft({ text: event.currentTarget.value, error })}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
        />
      </label>
      <div class="row wrapping">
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

type GameChoiceProps = ImportProps & Pasted & { onChoose: (study: Study) => void; onBack: () => void };

function GameChoice({ studies, errors, onChoose, onBack, ...props }: GameChoiceProps) {
  const row = (study: Study, index: number) => {
    const { start, moves, result, tags } = study.game;
    const details = [
      resultName(result),
      rulesName(start),
      count(Math.ceil(moves.length / 2), "move"),
      ...[tags.Event, tags.Date].filter((value) => !value?.startsWith("?")),
    ];
    return (
      <Row key={index} title={<bdi>{`${index + 1}. ${titleOf(study.game)}`}</bdi>} details={details}>
        <Button label="Open" disabled={!canOpen(props, study)} onClick={() => onChoose(study)} />
      </Row>
    );
  };
  return (
    <div class="prose">
      <p role="status">This text holds {count(studies.length + errors.length, "game")}. Choose one.</p>
      {errors.length > 0 && (
        <p class="error">
          {errors.length} cannot be read. {errors.length > 1 ? "The first" : "The cause"}: {errors[0]}.
        </p>
      )}
      <Rows items={studies} row={row} />
      <Button label="Back to the text" onClick={onBack} />
    </div>
  );
}
