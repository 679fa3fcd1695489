/** Runs inside QuickJS before the script, and gives it the bridge and the few globals that the language lacks. */
import { Bridge } from './bridge.js';
import { droppedValueHook } from './protocol.js';

/** All that QuickJS is given. Only strings and numbers cross. */
declare const outside: {
  readonly input: string;
  send(line: string): void;
  startTimer(id: number, delayMs: number): void;
  stopTimer(id: number): void;
};

const { input, send, startTimer, stopTimer } = outside;
const bridge = new Bridge(JSON.parse(input), send);
const timers = new Map<number, () => void>();
let lastTimer = 0;

function timer(
  repeats: boolean,
): (work: (...args: unknown[]) => unknown, delayMs?: number, ...args: unknown[]) => number {
  return (work, delayMs = 0, ...args) => {
    const id = ++lastTimer;
    timers.set(id, () => {
      if (repeats) startTimer(id, Number(delayMs));
      else timers.delete(id);
      watch(work(...args));
    });
    startTimer(id, Number(delayMs));
    return id;
  };
}

function clearTimer(id: number): void {
  if (timers.delete(id)) stopTimer(id);
}

function watch(value: unknown): void {
  if (value instanceof Promise) value.catch((error: unknown) => bridge.fail(error));
}

class Utf8Encoder {
  encode(text = ''): Uint8Array {
    return Uint8Array.from(unescape(encodeURIComponent(text.toWellFormed())), (byte) => byte.charCodeAt(0));
  }
}

class Utf8Decoder {
  constructor(encoding = 'utf-8') {
    if (!/^utf-?8$/i.test(encoding)) throw new RangeError(`QuickJS decodes only UTF-8, not ${encoding}.`);
  }

  decode(bytes: Uint8Array | ArrayBuffer): string {
    const escaped = Array.from(new Uint8Array(bytes), (byte) => `%${byte.toString(16).padStart(2, '0')}`);
    return decodeURIComponent(escaped.join('')).replace(/^\ufeff/, '');
  }
}

bridge.install();
Object.assign(globalThis, {
  setTimeout: timer(false),
  setInterval: timer(true),
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
  TextEncoder: Utf8Encoder,
  TextDecoder: Utf8Decoder,
  [droppedValueHook]: watch,
  /** What the process calls. */
  inside: {
    receive: (line: string) => bridge.receive(line),
    isWaiting: () => bridge.isWaiting,
    fire: (id: number) => timers.get(id)?.(),
    fail: (error: unknown) => bridge.fail(error),
  },
});
