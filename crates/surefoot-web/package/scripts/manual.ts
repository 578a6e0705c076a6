/** The pages of the manual that are about the package. */

import { readFileSync } from "node:fs";

const [WEB, RECIPES] = ["web.md", "web-recipes.md"].map((page) => readFileSync(`../../../docs/${page}`, "utf8"));
/** Where a link to one of them leads once they are joined. */
const TOPS: Record<string, string> = { "web.md": "#the-web", "web-recipes.md": "#recipes-for-the-web" };

/** Both pages as one that needs no other file: it has no pictures, and a link to any other page is plain text. */
export function readme(): string {
  const relink = (link: string, text?: string, page = "", anchor?: string): string => {
    if (text === undefined || page === "") return link;
    return page in TOPS ? `[${text}](${anchor ?? TOPS[page]})` : text;
  };
  return `${WEB}\n${RECIPES}`
    .replace(/^\| !\[.*\r?\n\|[-|]+\s*/gm, "")
    .replace(/^```.*?^```|\[([^\]]+)\]\(([^)#]*)(#[^)]*)?\)/gms, relink);
}

/** The code in them, by the name of a file for it. */
export function examples(): Map<string, string> {
  const blocks = (page: string) => [...page.matchAll(/^```tsx? ?(\S*)\r?\n(.*?)^```/gms)];
  // The first example is a program, and each of the others carries on from those before it.
  const program = blocks(WEB).flatMap(([, name, code]) => (name ? [] : code));
  const recipes = [WEB, RECIPES].flatMap(blocks).filter(([, name]) => name);
  return new Map([
    ["manual-first.ts", program[0]],
    ["manual-all.ts", program.join("\n")],
    ...recipes.map(([, name, code]) => [`recipes/${name}`, code] as const),
  ]);
}
