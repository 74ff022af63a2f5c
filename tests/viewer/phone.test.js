// The viewer on a phone.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {LOCKS, open} from './driver.js';

const LARGE = ['app;cache 1234567890 2345678901', 'app;io 987654321 876543210'];
const PHONE = {viewport: {width: 390, height: 760}, isMobile: true, hasTouch: true};

for (const format of ['svg', 'html']) {
  test(`the ${format} is drawn at full size, leaves the graph most of the screen, and cuts off no figure`, async () => {
    const viewer = await open(LARGE, {...PHONE, options: ['-f', format], suffix: '#zoom=app/cache'});
    await viewer.page.waitForFunction(() => innerWidth === 390 && visualViewport.scale === 1);
    await viewer.settle();
    assert.ok((await viewer.locate('.graph').boundingBox()).height > 340);
    const overflows = (parts) =>
      parts.map((part) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight);
    assert.deepEqual(await viewer.locate('header, .figures, .actions').evaluateAll(overflows), [false, false, false]);
  });
}

test('Copy link is there in a narrow window, and under More on a phone, either way up', async () => {
  const narrow = await open(LOCKS, {viewport: {width: 700, height: 700}});
  assert.ok(await narrow.locate('[name=link]').isVisible());
  for (const viewport of [PHONE.viewport, {width: 760, height: 390}]) {
    const phone = await open(LOCKS, {...PHONE, viewport});
    await phone.locate('[name=more]').tap();
    for (const name of ['link', 'save', 'reverse', 'help']) assert.ok(await phone.locate(`[name=${name}]`).isVisible());
  }
});

test('a long press opens the menu, which stays when the finger lifts', async () => {
  const viewer = await open(LOCKS, PHONE);
  await viewer.page.waitForFunction(() => innerWidth === 390);
  await viewer.settle();
  const [x, y] = await viewer.point(2, 0.95);
  const input = await viewer.page.context().newCDPSession(viewer.page);
  await input.send('Input.dispatchTouchEvent', {type: 'touchStart', touchPoints: [{x, y}]});
  await viewer.locate('.menu').waitFor();
  await input.send('Input.dispatchTouchEvent', {type: 'touchEnd', touchPoints: []});
  await viewer.settle();
  await viewer.locate('.menu').getByText('Drop').tap();
  await viewer.page.waitForURL(/#drop=a$/);
});
