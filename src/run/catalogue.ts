import type { Path, RawCapture } from '../formats/index.js';
import { type Json, listAt, textAt } from '../json/exact.js';
import { methodOf, resultIn } from '../protocol/replies.js';

/** The tools that the server has listed in this run, for their annotations and mirrored headers. */
export class Catalogue {
  readonly #tools = new Map<string, Json>();

  learn(capture: RawCapture): void {
    if (capture.error || methodOf(capture) !== 'tools/list') return;
    for (const tool of listAt(resultIn(capture), 'tools'))
      this.#tools.set(`${capture.path} ${textAt(tool, 'name')}`, tool);
  }

  tool(path: Path, name: string | undefined): Json | undefined {
    return this.#tools.get(`${path.id} ${name}`);
  }
}
