/** The page's controls. */

function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${kind.name} "${id}"`);
}

export const element = (id: string): HTMLElement => find(id, HTMLElement);
export const input = (id: string): HTMLInputElement => find(id, HTMLInputElement);
export const select = (id: string): HTMLSelectElement => find(id, HTMLSelectElement);
export const button = (id: string): HTMLButtonElement => find(id, HTMLButtonElement);
export const canvas = find("view", HTMLCanvasElement);

/** Shows a message until the next, or hides it if the text is empty. */
export function tell(text: string): void {
  element("message").textContent = text;
  element("message").hidden = text === "";
}

/** Runs something that the user asked for, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    tell(error instanceof Error ? error.message : String(error));
  }
}

/** Calls back with each file that is chosen or dropped. */
export function onFiles(open: (file: File) => Promise<void>): void {
  const openAll = (files: File[]): Promise<void> =>
    attempt(async () => {
      // A rig or a pose is for the model that came with it.
      files.sort((a, b) => Number(a.name.endsWith(".json")) - Number(b.name.endsWith(".json")));
      for (const file of files) await open(file);
    });
  button("open").onclick = () => input("file").click();
  input("file").onchange = () => {
    openAll([...(input("file").files ?? [])]);
    input("file").value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openAll([...(event.dataTransfer?.files ?? [])]);
    });
  }
}

export function download(name: string, text: string): void {
  const href = `data:application/json,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
