// Preloaded to say on stderr what became of the code caches. A rejected one only costs time, so nothing else would show it.
import vm from 'node:vm';

const outcomes = [];
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    outcomes.push(this.cachedDataRejected);
  }
};
const count = (outcome) => outcomes.filter((each) => each === outcome).length;
process.on('exit', () => process.stderr.write(`${count(false)} scripts cached, ${count(true)} rejected\n`));
