/** `cargo xtask playground`. Argument: the port. */

import { servePlayground } from "../playground/serve.js";

const { url } = await servePlayground("../../../target/web/playground", Number(process.argv[2] ?? 8080));
console.log(`The playground is at ${url}\nPress Ctrl+C to stop.`);
