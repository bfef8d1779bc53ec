import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { offlinePage } from '../support/browser.js';
import { succeed } from '../support/cli.js';
import { call, finding, ran, saying, writeReview } from '../support/engagement.js';
import { answering, overHttp, serveTools } from '../support/servers.js';

test('the HTML report filters by status, opens whole captures, loads nothing and keeps text as text', async () => {
  const markup = '</pre><h1>Forged</h1><img src=x onerror="document.title=1"><script>document.title=1</script>';
  const long = `${markup} ${'word '.repeat(5000)}the-very-end`;
  const { dir, result } = await ran({
    path: overHttp(await serveTools({ forge: answering(() => long) })),
    operations: ['tools/call *'],
    cases: {
      'C-1': call('echo'),
      'C-2': { ...call('forge', {}, saying('never')), title: markup },
      'C-3': { blocked: 'No account.' },
    },
  });
  writeReview(dir, {
    findings: [finding('F-1', ['C-2'], { observed: `${markup} [x](javascript:alert(1)) ${'x'.repeat(10_000)}` })],
  });
  const address = pathToFileURL((await succeed(['pack', dir])).html).href;
  const page = await offlinePage();
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(address);
  expect([await page.title(), await page.locator('h1').count(), await page.locator('script, img').count()]).toEqual([
    'A test engagement',
    1,
    0,
  ]);
  const links = await page.$$eval('a', (all) => all.map((link) => link.getAttribute('href')));
  const ids = new Set(await page.$$eval('[id]', (all) => all.map(({ id }) => `#${id}`)));
  expect(links.filter((link) => link !== '#_' && !ids.has(link))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);

  const shownCases = async () =>
    (await page.locator('[id^="case_"]:visible').allInnerTexts()).map((text) => text.slice(0, 3));
  expect(await shownCases()).toEqual(['C-1', 'C-2', 'C-3']);
  await page.check('#show-FAIL');
  expect(await shownCases()).toEqual(['C-2']);

  const [id] = result('C-2').evidence;
  await page.locator(`a:text-is("${id}"):visible`).first().click();
  expect(await page.locator('aside:visible').innerText()).toContain(JSON.stringify(long));
  await page.locator('aside:visible a').click();
  expect([await page.locator('aside:visible').count(), requested]).toEqual([0, [address]]);
});
