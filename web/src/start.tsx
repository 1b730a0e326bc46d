// Joins the page's state to the browser: its storage, its address and its document.

import { effect } from "@preact/signals";
import { Engine } from "ninefold";
import { render } from "preact";
import { Page } from "./state/page";
import { App } from "./view/App";

const page = new Page(location.hash, () => localStorage, Engine.create);

addEventListener("storage", ({ key }) => key && page.store.changed(key));
addEventListener("hashchange", ({ newURL }) => {
  const tab = page.tab.peek();
  page.open(new URL(newURL).hash);
  writeAddress();
  if (page.tab.peek() !== tab || tab === "review") scrollTo(0, 0);
});
effect(writeAddress);
effect(() => {
  document.documentElement.dataset.theme = page.library.settings.value.theme ?? "system";
});

const root = document.getElementById("page") as HTMLElement;
root.replaceChildren();
render(<App page={page} />, root);

function writeAddress(): void {
  const link = page.link.value;
  try {
    history.replaceState(null, "", link);
  } catch {
    // Safari and Firefox refuse more than some ten changes a second, which a held key makes.
    setTimeout(writeAddress, 1000);
  }
}
