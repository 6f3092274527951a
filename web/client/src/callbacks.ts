/** Stops a callback. */
export type Unsubscribe = () => void;

/** Callbacks by topic. What one throws is reported as uncaught, and stops neither the others nor the client. */
export class Callbacks {
  readonly #byTopic = new Map<string, Set<(...values: never[]) => void>>();

  add(topic: string, callback: (...values: never[]) => void): Unsubscribe {
    const own = (...values: never[]) => callback(...values);
    const callbacks = this.#byTopic.get(topic) ?? new Set();
    this.#byTopic.set(topic, callbacks.add(own));
    return () => void callbacks.delete(own);
  }

  call(topic: string, ...values: unknown[]): void {
    const callbacks = this.#byTopic.get(topic);
    if (!callbacks) return;
    for (const callback of [...callbacks]) {
      try {
        if (callbacks.has(callback)) callback(...(values as never[]));
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
