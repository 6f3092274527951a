/** Stands in for WebSocket, so that a test plays the server's part byte for byte. */
export class ScriptedSocket {
  readonly url: string;
  /** In hex. */
  readonly sent: string[] = [];
  isClosed = false;
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: ArrayBuffer }) => void) | null = null;
  onclose: ((event: { code: number }) => void) | null = null;

  constructor(url: string) {
    this.url = url;
    queueMicrotask(() => this.onopen?.());
  }

  send(message: Uint8Array): void {
    this.sent.push(Buffer.from(message).toString("hex"));
  }

  close(): void {
    this.isClosed = true;
  }

  receive(message: Uint8Array): void {
    this.onmessage?.({ data: Uint8Array.from(message).buffer });
  }

  drop(): void {
    this.isClosed = true;
    this.onclose?.({ code: 1006 });
  }
}

/** A class to give to a client, and the sockets that it makes. */
export function scriptedSockets() {
  const sockets: ScriptedSocket[] = [];
  class Noted extends ScriptedSocket {
    constructor(url: string) {
      super(url);
      sockets.push(this);
    }
  }
  return { sockets, WebSocket: Noted as unknown as typeof WebSocket };
}
