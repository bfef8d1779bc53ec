// Preloaded. With TEST_WASM=absent there is no WebAssembly; with TEST_WASM=counted, stderr says how often it was called.
if (process.env.TEST_WASM === 'absent') delete globalThis.WebAssembly;
else {
  const { Instance } = WebAssembly;
  let calls = 0;
  const counted = (value) => (typeof value === 'function' ? (...args) => ++calls && value(...args) : value);
  WebAssembly.Instance = class {
    constructor(module) {
      const entries = Object.entries(new Instance(module).exports);
      this.exports = Object.fromEntries(entries.map(([name, value]) => [name, counted(value)]));
    }
  };
  process.on('exit', () => process.stderr.write(`${calls} calls\n`));
}
