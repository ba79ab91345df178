import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { matchesLockfile } from "../scripts/lib/install.js";
import { run } from "../scripts/lib/run.js";
import { Lab } from "./lib/lab.js";
import { describeMachine, tableHead, tableRows } from "./lib/report.js";

const WITH_PEER_PACKAGES = ["claims", "cpu", "disk", "langgraph-disk", "memory", "writes"];

const here = import.meta.dirname;
const known = readdirSync(join(here, "scenarios")).map((file) => file.replace(/\.js$/, ""));

const positive = (isKind, kind) => (text) => {
  if (isKind(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError(`Give a ${kind} above 0.`);
};
const number = positive(Number.isFinite, "number");

function builtCheckout(path) {
  // npm runs a script in the project's root, and says here where it was called.
  const directory = resolve(process.env.INIT_CWD ?? "", path);
  if (existsSync(join(directory, "dist/cli.js"))) return directory;
  throw new InvalidArgumentError(`${directory} has no dist/cli.js. Run "npm ci" there, which builds it.`);
}

const program = new Command("npm run bench --")
  .description("Measures Stateboard beside its peers, and prints a Markdown table.")
  .argument("[scenario...]", `all by default: ${known.join(", ")}`)
  .option("--seconds <number>", "length of one timed run", number, 5)
  .option(
    "--rounds <number>",
    "runs of each contender, interleaved",
    positive(Number.isInteger, "whole number"),
    3,
  )
  .option("--warm-up <number>", "seconds for which each contender first runs untimed", number, 15)
  .option("--scale <number>", "multiplies every size, and the soak's ten minutes", number, 1)
  .option(
    "--baseline <directory>",
    "another built checkout, to add to writes, reads, claims, langgraph, connections and stress",
    builtCheckout,
  )
  .option("--only <name...>", "the inputs of stress, or the events of failover, to run; all by default")
  .option("--largest", "run each input of stress at its largest size only")
  .parse();
const options = program.opts();
const unknown = program.args.find((name) => !known.includes(name));
if (unknown) program.error(`There is no scenario "${unknown}". Choose from: ${known.join(", ")}.`);

const chosen = program.args.length > 0 ? program.args : known;
if (chosen.some((name) => WITH_PEER_PACKAGES.includes(name)) && !matchesLockfile(here))
  run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: here, stdio: ["ignore", 2, 2] });

/** Node takes some 15,000 requests to finish compiling a hot path, which is nothing in a server's life. */
async function warmUp({ title, contenders, rounds }) {
  // A comparison that fixes its rounds counts something, and times nothing.
  if (rounds) return;
  console.error(`${title}: warming up`);
  for (const contender of Object.values(contenders))
    for (const until = Date.now() + options.warmUp * 1000; Date.now() < until;) await contender();
}

async function interleave({ title, contenders, rounds = options.rounds }) {
  const samples = new Map(Object.keys(contenders).map((name) => [name, []]));
  const order = [...samples.keys()];
  for (let round = 1; round <= rounds; round++) {
    console.error(`${title}: round ${round} of ${rounds}`);
    for (const name of order) samples.get(name).push(await contenders[name]());
    // Nobody always runs first, or in the wake of the same peer's background work.
    order.reverse();
  }
  return samples;
}

const lab = new Lab(options);
const lines = tableHead(options);
const ownTables = [];
const headLines = lines.length;
const print = () =>
  console.log([...(lines.length > headLines ? lines : [describeMachine()]), ...ownTables].join("\n"));
let interrupted = false;
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, async () => {
    if (interrupted) return;
    interrupted = true;
    await lab.close();
    print();
    process.exit(1);
  });
}
for (const name of chosen) {
  if (interrupted) break;
  try {
    const { default: scenario } = await import(`./scenarios/${name}.js`);
    for (const comparison of await scenario(lab)) {
      if (comparison.table) ownTables.push("", ...comparison.table);
      else {
        await warmUp(comparison);
        lines.push(...tableRows(comparison, await interleave(comparison)));
      }
    }
  } catch (error) {
    // The signal's handler is stopping the servers, and will end the process.
    if (interrupted) await new Promise(() => undefined);
    console.error(`${name} failed:`, error);
    lines.push(`| ${name} | failed | | | | | |`);
    process.exitCode = 1;
  } finally {
    await lab.close();
  }
}
print();
