#!/usr/bin/env node
import { load } from './compiled.js';

await load('./main.js').main(process.argv.slice(2));
