// Joins the page's state to the browser: its storage, its address and its document.

import { effect } from "@preact/signals";
import { Engine } from "ninefold";
import { render } from "preact";
import { followAddress } from "./browser/address";
import { cacheEarlyBooks } from "./browser/books";
import { ignoreRepeatedGestures } from "./browser/gestures";
import { followStorage } from "./browser/storage";
import { watchForUpdates } from "./browser/updates";
import { Page } from "./state/page";
import { App } from "./view/App";

const page = new Page(location.hash, () => localStorage, Engine.create, history.state ?? undefined);

followAddress(page);
followStorage(page);
watchForUpdates(page);
cacheEarlyBooks();
ignoreRepeatedGestures();
effect(() => {
  document.documentElement.dataset.theme = page.library.settings.value.theme ?? "system";
});

const root = document.getElementById("page") as HTMLElement;
root.replaceChildren();
render(<App page={page} />, root);
