/** The Date header has whole seconds, so a smaller difference is noise. */
const LEAST_SKEW_MILLISECONDS = 3000;

let skew = 0;

export function noteServerTime(header: string | null): void {
  const difference = Date.parse(header ?? "") - Date.now();
  skew = Math.abs(difference) > LEAST_SKEW_MILLISECONDS ? difference : 0;
}

/** Lease clocks must be right on a laptop whose own clock is not. */
export function serverNow(): number {
  return Date.now() + skew;
}
