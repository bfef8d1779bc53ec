#!/usr/bin/env node
import { loadProgram } from './compiled.js';

await loadProgram().program.main(process.argv.slice(2));
