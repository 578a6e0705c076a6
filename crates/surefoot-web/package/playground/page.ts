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

/** Shows a message until the next or until it is closed, or hides it if the text is empty. */
export function tell(text: string): void {
  element("message-text").textContent = text;
  element("message").hidden = text === "";
}

button("close").onclick = () => tell("");
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") tell("");
});

/** Runs something that the user asked for. If it fails, shows `failure` and why. */
export async function attempt<Result>(action: () => Result, failure?: string): Promise<Awaited<Result> | undefined> {
  try {
    return await action();
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    tell(failure ? `${failure}: ${why}` : why);
    return undefined;
  }
}

/** Calls back with each file that is chosen or dropped. */
export function onFiles(open: (file: File) => Promise<void>): void {
  const openAll = async (files: File[]): Promise<void> => {
    // A rig or a pose is for the model that came with it, so none is opened after one that fails.
    files.sort((a, b) => Number(/\.json$/i.test(a.name)) - Number(/\.json$/i.test(b.name)));
    for (const file of files) {
      if (!(await attempt(() => open(file).then(() => true), `Could not open ${file.name}`))) return;
    }
  };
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
