// Starts the protocol's reference server on loopback. It has no option for that, and would listen on every address.
import { Server } from 'node:net';

process.env.PORT ??= '8932';
process.argv[2] ??= 'streamableHttp';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, onListening) {
  const path = process.argv[2] === 'sse' ? 'sse' : 'mcp';
  this.once('listening', () => console.log(`http://127.0.0.1:${this.address().port}/${path}`));
  return listen.call(this, Number(port), '127.0.0.1', onListening);
};

await import('@modelcontextprotocol/server-everything/dist/index.js');
