// Games out of the page, as text to copy.

import type { Game, Position } from "ninefold";
import { useId, useRef, useState } from "preact/hooks";
import { Button, DialogButton } from "./controls";

export function Export({ game, position }: { game: Game; position: Position }) {
  const fields = () => {
    const texts = { Link: location.href, FEN: position.fen(), PGN: game.pgn() };
    return Object.entries(texts).map(([label, text]) => <Copyable key={label} label={label} text={text} />);
  };
  return <DialogButton icon="share" label="Copy" content={fields} />;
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
