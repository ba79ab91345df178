import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { root } from "../../scripts/lib/run.js";

/** Starts `graph_steps.py` on this checkout's client. `ours` and `peers` run graphs on `board` and on `PostgresSaver`. */
export function startPythonGraphs(lab, board, peerUrl) {
  const environment = lab.directory();
  const python = join(environment, "bin/python");
  const toStderr = { stdio: ["ignore", 2, 2] };
  execFileSync("python3", ["-m", "venv", environment], toStderr);
  execFileSync(python, ["-m", "pip", "install", "-qr", join(root, "bench/requirements.txt")], toStderr);
  const child = spawn(python, [join(import.meta.dirname, "graph_steps.py")], {
    env: { PYTHONPATH: join(root, "clients/python/src"), LANGSMITH_TRACING: "false" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  lab.defer(() => child.kill() && exited);
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const runOn = (saver) => async (work) => {
    const request = { ...saver, seconds: lab.seconds, ...work };
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error("graph_steps.py has ended. Its error is above.");
    return JSON.parse(value);
  };
  const token = board.headers.authorization.replace("Bearer ", "");
  return {
    pid: child.pid,
    ours: runOn({ url: `http://127.0.0.1:${board.port}`, token }),
    peers: runOn({ url: peerUrl }),
  };
}
