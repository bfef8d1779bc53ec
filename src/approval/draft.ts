/** Compares the draft in the engagement's folder with what `pack` would make now. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isEvidenceIndex } from '../formats/generated/validators.cjs';
import type { EvidenceIndex } from '../formats/index.js';
import { type Collected, collectDelivery } from '../pack/assemble.js';
import { gatherSources } from '../pack/deliver.js';
import { OUTPUTS, toBesidePath, toPackName } from '../pack/outputs.js';
import type { Engagement } from '../scope/read.js';
import { readRecord } from '../store/files.js';
import type { History } from '../store/history.js';
import { formatContentChange, listApprovedFiles, listContentChanges } from './content.js';

interface DraftState extends Collected {
  /** Where the draft's PDF is, or would be. */
  pdf: string;
  /** What has changed since the draft was built. Undefined if there is no draft of the next delivery. */
  changed?: string[];
}

function readDraftIndex(dir: string, delivery: string): EvidenceIndex | undefined {
  const file = join(dir, 'draft', OUTPUTS.index.besideZip.path);
  const index = existsSync(file) ? readRecord(file, isEvidenceIndex) : undefined;
  return index?.delivery === delivery ? index : undefined;
}

export async function readDraftState(engagement: Engagement, history: History): Promise<DraftState> {
  const { dir, scope, redactor } = engagement;
  const { sources, info } = await gatherSources(engagement, history, true);
  const collected = await collectDelivery(sources, info, {});
  const draft = readDraftIndex(dir, info.delivery);
  const changes = draft && listContentChanges(listApprovedFiles(draft), listApprovedFiles(collected.index));
  return {
    ...collected,
    pdf: join(dir, 'draft', toBesidePath(OUTPUTS.pdf.besideZip, toPackName(scope.id, 'draft'))),
    changed: changes?.map((change) => redactor.redactText(formatContentChange(change))),
  };
}
