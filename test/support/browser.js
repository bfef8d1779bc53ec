import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { program } from './cli.js';

export async function offlinePage() {
  const executablePath = (await program('sh', ['-c', 'command -v chromium'])).stdout.trim();
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];
  const browser = await chromium.launch({ executablePath, args });
  onTestFinished(() => browser.close());
  return browser.newPage({ offline: true });
}
