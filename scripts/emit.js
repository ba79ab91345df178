import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { root } from "./lib/run.js";

/**
 * Node 20 gives the result of `{ ...a, b }` a shape of its own each time. That takes microseconds for each added
 * member, and slows all code that reads the result. `{ ...undefined, ...a, b }` means the same, and shares shapes.
 */
function shareSpreadShapes(context) {
  const { factory } = context;
  const visit = (original) => {
    const node = ts.visitEachChild(original, visit, context);
    if (!ts.isObjectLiteralExpression(node)) return node;
    const { properties } = node;
    if (properties.length < 2 || !ts.isSpreadAssignment(properties[0])) return node;
    const nothing = factory.createSpreadAssignment(factory.createVoidZero());
    return factory.updateObjectLiteralExpression(node, [nothing, ...properties]);
  };
  return visit;
}

function report(faults) {
  if (faults.length === 0) return;
  console.error(ts.formatDiagnostics(faults, ts.createCompilerHost({})));
  process.exit(1);
}

// Checking types is the job of `npm run typecheck`; a user who only starts the server should not wait for it.
const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(
  join(root, "tsconfig.json"),
  { noCheck: true },
  ts.sys,
);
const scripts = ts.createProgram(fileNames, {
  ...options,
  declaration: false,
  noResolve: true,
  noLib: true,
  types: [],
});
report(scripts.getSyntacticDiagnostics());
report(scripts.emit(undefined, undefined, undefined, false, { after: [shareSpreadShapes] }).diagnostics);

// Inferring every module's declarations takes most of a minute, so only those that an export leads to are written.
const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entries = Object.values(exports).flatMap(({ types }) => types ?? []);
const wanted = new Set(entries.map((path) => join(root, path.replace(/dist(.*)\.d\.ts$/, "src$1.ts"))));
const typed = ts.createProgram([...wanted], options);
function writeAndFollow(path, text, _mark, _onError, [source]) {
  ts.sys.writeFile(path, text);
  for (const { fileName } of ts.preProcessFile(text).importedFiles)
    if (fileName.startsWith("."))
      wanted.add(join(dirname(source.fileName), fileName.replace(/\.js$/, ".ts")));
}
// A Set's iterator also visits what is added while it runs.
for (const path of wanted)
  report(typed.emit(typed.getSourceFile(path), writeAndFollow, undefined, true).diagnostics);
