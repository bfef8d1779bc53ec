// Preloaded to move a process's clock to TEST_NOW. The product has no flag for that.
const RealDate = Date;
const offset = RealDate.parse(process.env.TEST_NOW) - RealDate.now();
const now =
  process.env.TEST_CLOCK === 'frozen' ? () => RealDate.parse(process.env.TEST_NOW) : () => RealDate.now() + offset;

globalThis.Date = class extends RealDate {
  constructor(...parts) {
    super(...(parts.length ? parts : [now()]));
  }

  static now = now;
};
