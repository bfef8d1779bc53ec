/** An event stream that stays open beside the requests: the GET stream of a session, or a subscription. */
import type { CaptureError } from '../../formats/index.js';
import type { JsonObject } from '../../json/exact.js';
import { carriesMessage, readEvents, toFrame } from '../../protocol/replies.js';
import type { HttpStream } from '../../wire/http.js';
import { OPEN_ENDED_MS } from '../../wire/inbox.js';

interface StreamListener {
  /** Gets whole events only, so that no capture holds half a message or half a secret. */
  onEvent(text: string, messages: JsonObject[]): void;
  /** The stream ended, and not because it was closed here. */
  onLost(error: CaptureError): void;
}

export class StandingStream {
  readonly #stream: HttpStream;
  readonly #closing = new AbortController();

  constructor(stream: HttpStream, maxBytes: number, listener: StreamListener) {
    this.#stream = stream;
    void this.#read(maxBytes, listener);
  }

  get isOpen(): boolean {
    return !this.#closing.signal.aborted;
  }

  close(): void {
    this.#closing.abort();
    this.#stream.close();
  }

  async #read(maxBytes: number, { onEvent, onLost }: StreamListener): Promise<void> {
    const { signal } = this.#closing;
    const deadline = performance.now() + OPEN_ENDED_MS;
    for (let bytesLeft = maxBytes; this.isOpen; ) {
      const waitLimits = { deadline, timeoutMs: OPEN_ENDED_MS, maxBytes: bytesLeft, signal };
      const { text, ended, error } = await this.#stream.inbox.collect(waitLimits, (line) => line === '');
      if (!this.isOpen) return;
      if (ended || error) {
        this.close();
        const tooLarge = { code: 'too-large', message: `The stream passed the limit of ${maxBytes} bytes.` } as const;
        onLost(error ? tooLarge : { code: 'dropped', message: 'The server ended the stream.' });
        return;
      }
      bytesLeft -= Buffer.byteLength(text);
      const events = readEvents(text).events.filter(carriesMessage);
      onEvent(
        text,
        events.flatMap(({ data }) => toFrame(data).messages),
      );
    }
  }
}
