/** Opens the browser's dialogue, which it allows only during a click. */
export function pickFiles(onChosen: (files: FileList) => void): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.addEventListener("change", () => picker.files?.length && onChosen(picker.files));
  picker.click();
}
