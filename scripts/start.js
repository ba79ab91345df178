import "./setup.js";

const PARENT_POLL_MILLISECONDS = 100;

// npm forwards a signal to the shell that it started. Some shells (Debian's dash) then die without passing
// it on, which would leave the server running with its port and its lock.
const parent = process.ppid;
const parentWatch = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(parentWatch);
  process.kill(process.pid, "SIGTERM");
}, PARENT_POLL_MILLISECONDS).unref();

process.argv.splice(2, 0, "serve");
await import("../dist/cli.js");
