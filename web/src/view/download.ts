/** Has the browser save text as a file. */
export function download(name: string, parts: string[]): void {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob(parts)), download: name }).click();
}
