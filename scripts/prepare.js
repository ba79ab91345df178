import { existsSync } from "node:fs";
import { compileIfStale, compiler } from "./lib/compile.js";

// npm runs this to build a git dependency, but also after `npm ci --omit=dev`, which installs no compiler.
if (existsSync(compiler)) compileIfStale();
