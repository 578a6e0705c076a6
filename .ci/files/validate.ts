// Khronos's validator finds no error in a copy that its source lacks: `validate.ts SOURCE COPY [SOURCE COPY...]`.
// A source that is not glTF lacks them all.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

interface Issue {
  code: string;
  severity: number;
  pointer?: string;
}

interface Validator {
  validateBytes(bytes: Uint8Array, options: object): Promise<{ issues: { messages: Issue[] } }>;
}

const ERROR = 0;
const validator: Validator = createRequire(join(process.cwd(), "target/validator/"))("gltf-validator");

async function errors(path: string): Promise<string[]> {
  const externalResourceFunction = async (uri: string): Promise<Uint8Array> =>
    readFileSync(join(dirname(path), decodeURIComponent(uri)));
  const report = await validator.validateBytes(readFileSync(path), { externalResourceFunction, maxIssues: 0 });
  return report.issues.messages.filter((issue) => issue.severity === ERROR).map((it) => `${it.code} ${it.pointer}`);
}

async function main(paths: string[]): Promise<void> {
  for (let index = 0; index < paths.length; index += 2) {
    const [source, copy] = paths.slice(index, index + 2);
    const known = new Set(/\.(glb|gltf|vrm)$/.test(source) ? await errors(source) : []);
    const added = (await errors(copy)).filter((error) => !known.has(error));
    console.log(added.length > 0 ? "FAIL" : "ok  ", copy, ...added.slice(0, 5));
    if (added.length > 0) process.exitCode = 1;
  }
}

void main(process.argv.slice(2));
