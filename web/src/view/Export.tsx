// Games out of the page, as text to copy.

import { useId, useRef, useState } from "preact/hooks";
import { Button, Dialog } from "./controls";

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
