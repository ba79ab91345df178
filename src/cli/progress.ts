const MEBIBYTE = 1024 * 1024;
const TERMINAL_MILLISECONDS = 250;
const LOG_MILLISECONDS = 5000;

export function describeSize(bytes: number): string {
  return bytes < MEBIBYTE ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / MEBIBYTE).toFixed(1)} MiB`;
}

/** Reports a transfer on stderr: in place on a terminal, and otherwise as a line every few seconds. */
export class Progress {
  bytes = 0;
  private shown = false;
  private readonly timer: NodeJS.Timeout;

  constructor(verb: string, total?: number) {
    const { isTTY } = process.stderr;
    this.timer = setInterval(
      () => {
        const line = `${verb}: ${describeSize(this.bytes)}${total ? ` of ${describeSize(total)}` : ""}`;
        process.stderr.write(isTTY ? `\r${line}\x1b[K` : `${line}\n`);
        this.shown = isTTY;
      },
      isTTY ? TERMINAL_MILLISECONDS : LOG_MILLISECONDS,
    );
  }

  async *count(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    this.bytes = 0;
    for await (const piece of pieces) {
      this.bytes += piece.length;
      yield piece;
    }
  }

  stop(): void {
    clearInterval(this.timer);
    if (this.shown) process.stderr.write("\r\x1b[K");
  }
}
