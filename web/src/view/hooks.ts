import { useLayoutEffect } from "preact/hooks";

/** Listens for an event anywhere but in a dialog or a field. */
function usePageEvent<Name extends "keydown" | "paste">(name: Name, listener: (event: WindowEventMap[Name]) => void) {
  useLayoutEffect(() => {
    const filtered = (event: WindowEventMap[Name]) => {
      const isTyping = event.target instanceof Element && event.target.closest("input[type=text], textarea, select");
      if (!event.defaultPrevented && !isTyping && !document.querySelector("dialog[open]")) listener(event);
    };
    addEventListener(name, filtered);
    return () => removeEventListener(name, filtered);
  });
}

/** Shortcuts, by `KeyboardEvent.key`, with letters in lower case. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  usePageEvent("keydown", (event) => {
    const isLetter = event.key.length === 1;
    const action = actions[isLetter ? event.key.toLowerCase() : event.key];
    const isSliding = !isLetter && event.target instanceof HTMLInputElement;
    if (!action || isSliding || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

export function usePaste(onText: (text: string) => void): void {
  usePageEvent("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text) return;
    event.preventDefault();
    onText(text);
  });
}

/** Opens a link of this page, as a step that Back undoes. */
export function go(link: string): void {
  location.hash = link;
}
