import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls";

const PAGE = 15;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export interface ListProps<T> {
  title: string;
  items: readonly T[];
  row: (item: T, index: number) => ComponentChildren;
  action?: ComponentChildren;
  /** What shows while there are no items. Without it, an empty list is hidden. */
  children?: ComponentChildren;
}

/** A card that shows a long list a page at a time. */
export function List<T>({ title, items, row, action, children }: ListProps<T>) {
  if (items.length === 0 && !children) return null;
  return (
    <section class="card prose" aria-label={title}>
      <div class="row title">
        <h2>{title}</h2>
        {items.length > 0 && action}
      </div>
      {items.length === 0 && <p class="aside">{children}</p>}
      <Rows items={items} row={row} />
    </section>
  );
}

export function Rows<T>({ items, row }: Pick<ListProps<T>, "items" | "row">) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <ul class="games">{items.slice(0, shown).map(row)}</ul>
      {items.length > shown && <Button label="Show more" onClick={() => setShown(shown + 3 * PAGE)} />}
    </>
  );
}

interface RowProps {
  title: ComponentChildren;
  details?: (string | false | undefined)[];
  savedAt?: number;
  /** Its buttons. */
  children?: ComponentChildren;
}

export function Row({ title, details = [], savedAt, children }: RowProps) {
  return (
    <li class="row">
      <div>
        <b>{title}</b>
        <span class="aside">{[...details, savedAt && dates.format(savedAt)].filter(Boolean).join(" · ")}</span>
      </div>
      {children}
    </li>
  );
}
