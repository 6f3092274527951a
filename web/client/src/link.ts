import { Reader } from "./bytes.ts";
import { badData, OrreryError } from "./errors.ts";
import { Message, readGoodbye, writeHello, type Hello } from "./messages.ts";

export interface Settings {
  /** For how long a lost connection is tried again. The default is 30,000. */
  reconnectForMs: number;
  /** How long the server may be silent before the connection counts as lost. The default is 5,000. */
  silenceMs: number;
  /** How many inputs may wait to become durable. The default is 4,096. */
  maxKeptInputs: number;
  /** The server's limit on a message. The default is its default, 16,384. */
  maxMessageBytes: number;
  /** The default is the global one. */
  WebSocket: new (url: string) => WebSocket;
}

const messageTooBig = 1009;
const silenceChecks = 5;

/** One WebSocket, from its hello to its end. */
export class Link {
  /** Whether the server may have got the hello. */
  greeted = false;

  readonly #socket: WebSocket;
  readonly #watch: ReturnType<typeof setInterval>;

  /** `ended` is called once, unless `close` comes first. An `OrreryError` from `received` ends the link. */
  constructor(
    url: string,
    hello: Hello,
    settings: Settings,
    received: (kind: number, input: Reader) => void,
    ended: (why: OrreryError) => void,
  ) {
    const greeting = writeHello(hello);
    const socket = (this.#socket = new settings.WebSocket(url));
    const end = (why: OrreryError) => {
      this.close();
      ended(why);
    };
    const lose = (how: string) => end(new OrreryError("unreachable", `The server at ${url} ${how}.`));

    // Checks are counted, and not time, so that a pause of this program is not taken for the server's.
    let silentChecks = 0;
    this.#watch = setInterval(() => {
      if (++silentChecks > silenceChecks) lose("does not answer");
    }, settings.silenceMs / silenceChecks);

    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.greeted = true;
      socket.send(greeting);
    };
    socket.onmessage = ({ data }) => {
      silentChecks = 0;
      try {
        const input = new Reader(new Uint8Array(data instanceof ArrayBuffer ? data : badData("it is text")));
        const kind = input.u8();
        if (kind === Message.goodbye) end(readGoodbye(input));
        else received(kind, input);
      } catch (error) {
        if (!(error instanceof OrreryError)) throw error;
        end(error);
      }
    };
    // Node reports a refused connection as an error alone.
    socket.onerror = () => {
      if (!this.greeted) lose("cannot be reached");
    };
    socket.onclose = ({ code }) => {
      if (code === messageTooBig)
        end(new OrreryError("bad_message", "A message was over the server's limit."));
      else lose(this.greeted ? "has closed the connection" : "cannot be reached");
    };
  }

  send(message: Uint8Array<ArrayBuffer>): void {
    this.#socket.send(message);
  }

  close(): void {
    clearInterval(this.#watch);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onerror = this.#socket.onclose = null;
    this.#socket.close();
  }
}
