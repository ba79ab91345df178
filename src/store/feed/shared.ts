/** One value for each key, which lasts while somebody uses it. */
export class Shared<Value> {
  private readonly held = new Map<string, { value: Value; dispose?: () => void; users: number }>();

  async use<Result>(
    key: string,
    create: () => { value: Value; dispose?: () => void },
    work: (value: Value) => Promise<Result>,
  ): Promise<Result> {
    const held = this.held.get(key) ?? { ...create(), users: 0 };
    this.held.set(key, held);
    held.users++;
    try {
      return await work(held.value);
    } finally {
      if (--held.users === 0) {
        this.held.delete(key);
        held.dispose?.();
      }
    }
  }
}
