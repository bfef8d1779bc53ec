/**
 * For a command that usually ends within a second. V8's optimised code arrives in time to help if it inlines less.
 * Call it once the command is loaded: code that was cached under other flags is compiled again.
 */
export function optimiseSooner(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--max-inlined-bytecode-size-cumulative=50');
}
