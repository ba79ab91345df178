import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./lib/run.js";

const outdir = join(root, "dist", "inspector");

const { metafile } = await build({
  absWorkingDir: join(root, "src", "inspector"),
  entryPoints: ["main.tsx", "main.css", "index.html", "icon.svg"],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  metafile: true,
  logLevel: "warning",
});

// The bundle holds copies of these packages, whose licences ask that their notices go along.
const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(packages)].sort().map((path) => {
  const folder = join(root, "src", "inspector", path);
  const license = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${path.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, license), "utf8")}`;
});
writeFileSync(join(outdir, "licenses.txt"), notices.join("\n\n"));
