/** `FUZZ_SEED=7 FUZZ_ROUNDS=10 npm test -- test/leaks test/bad-input` searches elsewhere, and for longer. */
export const seed = Number(process.env.FUZZ_SEED ?? 1);
export const rounds = Number(process.env.FUZZ_ROUNDS ?? 1);
