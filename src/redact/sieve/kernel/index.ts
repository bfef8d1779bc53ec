/**
 * The sieve's passes over every byte, one window of a text at a time. This folder is AssemblyScript, which the build
 * checks and compiles to WebAssembly.
 */
export { findCueStarts, findWords } from './cues';
export {
  BASE64,
  COUNTING_STEPS,
  CUE_GROUPS,
  CUE_STARTS,
  FOLDED,
  HEX,
  LOOK_AHEAD,
  MEMORY_BYTES,
  OFFSETS,
  ORIGINS,
  STEPS,
  STRETCHES,
  UNITS,
  WINDOW_UNITS,
  WORD_SLOTS,
} from './memory';
export { readRuns, stretchBytes, stretchCount } from './runs';
export { beginJson, isJsonWhole, readTokens } from './tokens';
