/** A request's cancellation. An `AbortSignal` costs a twentieth of a short call, so it is made only when asked for. */
export class Cancellation {
  isCancelled = false;
  listener?: () => void;
  private controller?: AbortController;

  static following(signal: AbortSignal): Cancellation {
    const cancellation = new Cancellation();
    if (signal.aborted) cancellation.cancel();
    signal.addEventListener('abort', () => cancellation.cancel());
    return cancellation;
  }

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.isCancelled) this.controller.abort();
    return this.controller.signal;
  }

  cancel(): void {
    this.isCancelled = true;
    this.controller?.abort();
    this.listener?.();
  }
}
