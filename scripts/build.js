import { compile } from "./lib/compile.js";

compile();
