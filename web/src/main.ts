// The package loads its WebAssembly as it is imported, so the page is imported here, where a failure can be shown.

import("./start").catch((cause) => {
  const message = `The engine failed to load: ${cause instanceof Error ? cause.message : cause}.`;
  const reload = Object.assign(document.createElement("button"), { className: "button primary" });
  reload.append("Try again");
  reload.addEventListener("click", () => location.reload());
  document.getElementById("late")?.remove();
  const line = document.getElementById("loading");
  line?.replaceChildren(message);
  line?.after(reload);
});
