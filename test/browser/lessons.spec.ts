import { applyTwist, LESSONS } from '../../src/lessons/index.ts';
import { greeting, storedIn } from './sharing-support.ts';
import {
  editorText,
  expect,
  expectAccessible,
  finalValue,
  open,
  paste,
  replaceText,
  table,
  test,
} from './support/app.ts';

const verdict = (page) => page.getByRole('region', { name: 'Answer' }).getByRole('heading');
const choose = (page, choice) =>
  page.getByRole('region', { name: 'Question' }).getByRole('button', { name: choice, exact: true }).click();

async function expectTableToShow(page, { subject }, answer) {
  await expect(table(page)).toBeVisible();
  if (!subject.variable || answer === '(not set)') return;
  await expect(finalValue(page, subject.variable)).toHaveText(
    answer === '(empty)' ? 'empty' : answer.replace(/^ /, '·'),
  );
}

test('every lesson asks, answers and twists, and its table agrees', async ({ page }) => {
  test.slow();
  await page.goto('./#lessons');
  await expect(page.getByRole('main').getByRole('link')).toHaveCount(LESSONS.length);
  await page.getByRole('main').getByRole('link').first().click();
  for (const lesson of LESSONS) {
    await test.step(lesson.id, async () => {
      await expect(page).toHaveURL(new RegExp(`#lesson=${lesson.id}$`));
      await expect(page.getByRole('region', { name: 'Question' })).toContainText(lesson.question.replaceAll('`', ''));
      await expect(table(page)).toBeHidden();
      await choose(page, lesson.answer);
      await expect(verdict(page)).toHaveText(`Right: ${lesson.answer}`);
      await expectTableToShow(page, lesson, lesson.answer);
      await page
        .getByRole('region', { name: 'Answer' })
        .getByRole('button', { name: lesson.twist.label.replaceAll('`', '') })
        .click();
      await expect(verdict(page)).toHaveText(`Now it is ${lesson.twist.answer}`);
      await expectTableToShow(page, lesson, lesson.twist.answer);
      await page.getByRole('link', { name: /Next lesson|All lessons/ }).click();
    });
  }
  await expect(page.getByRole('heading', { name: 'Lessons' })).toBeVisible();
  expect(await storedIn(page)).not.toContain('"lesson"');
});

test('a lesson can be edited and started over, and leaves the work alone', async ({ page }) => {
  const [lesson] = LESSONS;
  const wrong = lesson.choices.find((choice) => choice !== lesson.answer);
  await open(page);
  await paste(page, greeting('mine'));
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  await page.getByRole('button', { name: 'Lessons' }).click();
  await page.getByRole('main').getByRole('link').first().click();
  await choose(page, wrong);
  await expect(verdict(page)).toHaveText(`The answer is ${lesson.answer}, not ${wrong}`);
  await replaceText(page, greeting('edited'));
  await expect(verdict(page)).toHaveText('You have changed the lesson');
  const [written] = Object.values(lesson.scenario.files);
  await replaceText(page, `${written}# a note\n`);
  await expect(verdict(page)).toHaveText(`The answer is ${lesson.answer}, not ${wrong}`);
  await replaceText(page, Object.values(applyTwist(lesson.scenario, lesson.twist).files)[0]);
  await expect(verdict(page)).toHaveText(`Now it is ${lesson.twist.answer}`);
  await page.getByRole('button', { name: 'Start over' }).click();
  await expectTableToShow(page, lesson, lesson.answer);

  await page.goBack();
  await page.getByRole('button', { name: 'Go to my work' }).click();
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  expect(await editorText(page)).toBe(greeting('mine'));
});

test('the gallery and a lesson are accessible, wide and light or narrow and dark', async ({ page }) => {
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 740 });
    await page.goto('./#lessons');
    const first = page.getByRole('main').getByRole('link').first();
    await expect(first).toBeVisible();
    await expectAccessible(page);
    await first.click();
    await expect(page.getByRole('region', { name: 'Question' })).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Show the answer' }).press('Enter');
    await expect(page.getByRole('region', { name: 'Answer' })).toBeFocused();
    await expect(table(page)).toBeVisible();
    await expectAccessible(page);
  }
});

test('Compare also opens from a question that has no answer yet', async ({ page }) => {
  await page.goto('./#lesson=vcluster');
  await expect(page.getByRole('region', { name: 'Question' })).toBeVisible();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByRole('article', { name: 'REDIS_PORT' })).toContainText('changed');
});
