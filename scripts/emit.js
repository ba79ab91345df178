import { join } from "node:path";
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

// Checking types is the job of `npm run typecheck`; a user who only starts the server should not wait for it.
const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(
  join(root, "tsconfig.json"),
  { noCheck: true },
  ts.sys,
);
const program = ts.createProgram(fileNames, options);
const emitted = program.emit(undefined, undefined, undefined, false, { after: [shareSpreadShapes] });
const faults = [...program.getSyntacticDiagnostics(), ...emitted.diagnostics];
if (faults.length > 0) {
  console.error(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
  process.exit(1);
}
