import { compileIfStale } from "./lib/compile.js";
import { installIfStale } from "./lib/install.js";

installIfStale();
compileIfStale();
