export class Emitter {
  #listeners = new Map();

  /** Listen until `signal` aborts, or for good without one. */
  on(topic, listener, signal) {
    if (signal?.aborted) return;
    if (!this.#listeners.has(topic)) this.#listeners.set(topic, new Set());
    this.#listeners.get(topic).add(listener);
    signal?.addEventListener("abort", () => this.#listeners.get(topic).delete(listener));
  }

  emit(topic, ...details) {
    for (const listener of [...(this.#listeners.get(topic) ?? [])]) listener(...details);
  }
}
