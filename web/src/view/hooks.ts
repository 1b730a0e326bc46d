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

/** The keys that act again while they are held. */
const STEPPING = /^(Arrow.*|j|k)$/;

/** Shortcuts, by `KeyboardEvent.key`, with letters in lower case. "Control+" also stands for a Mac's Command. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  usePageEvent("keydown", (event) => {
    const isLetter = event.key.length === 1;
    const modifiers = event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}` : "";
    const key = modifiers + (isLetter ? event.key.toLowerCase() : event.key);
    const isSliding = !isLetter && event.target instanceof HTMLInputElement;
    if (!actions[key] || isSliding || event.altKey) return;
    event.preventDefault();
    if (!event.repeat || STEPPING.test(key)) actions[key]();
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
