import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import { onlyKnown } from './only-known.js';

const defaultTestMs = 30_000;

interface Fixtures {
  readonly browser: Browser;
  readonly context: BrowserContext;
  readonly page: Page;
  readonly request: BrowserContext['request'];
  readonly browserName: 'chromium';
}

type Body = (fixtures: Fixtures) => unknown;
type HookName = 'beforeAll' | 'afterAll' | 'beforeEach' | 'afterEach';

interface Test {
  readonly title: string;
  /** Missing if it is skipped. */
  readonly body?: Body;
  readonly isOnly?: boolean;
}

class Suite {
  readonly members: (Suite | Test)[] = [];
  readonly hooks: Record<HookName, Body[]> = { beforeAll: [], afterAll: [], beforeEach: [], afterEach: [] };
  readonly options: BrowserContextOptions = {};
  timeoutMs?: number;

  constructor(readonly title = '') {}

  get tests(): Test[] {
    return this.members.flatMap((member) => (member instanceof Suite ? member.tests : member));
  }
}

class Skipped extends Error {}

/** The everyday part of Playwright Test, which is not in playwright-core. Tests run in order, each in a new context. */
export class TestRun {
  private readonly root = new Suite();
  private readonly tally = { passed: 0, failed: 0, skipped: 0 };
  private declaring = this.root;
  private browser?: Promise<Browser>;
  /** Set while a test runs. */
  private setDeadline?: (ms: number) => void;

  /** A test's body is its last argument, since tags may come before it. */
  readonly test = onlyKnown(
    Object.assign((title: string, ...rest: Body[]) => this.add({ title, body: rest.at(-1) }), {
      only: (title: string, ...rest: Body[]) => this.add({ title, body: rest.at(-1), isOnly: true }),
      skip: (titleOrCondition: unknown = true, body?: unknown) => {
        if (typeof body === 'function') this.add({ title: String(titleOrCondition) });
        else if (titleOrCondition) throw new Skipped('Outside a test, skip needs a title and a body.');
      },
      describe: onlyKnown(
        (title: string, ...rest: (() => void)[]) => this.describe(title, rest.at(-1)),
        'test.describe.',
      ),
      beforeAll: this.hook('beforeAll'),
      afterAll: this.hook('afterAll'),
      beforeEach: this.hook('beforeEach'),
      afterEach: this.hook('afterEach'),
      step: (_title: string, body: () => unknown) => body(),
      use: (options: BrowserContextOptions) => Object.assign(this.declaring.options, options),
      setTimeout: (ms: number) => {
        if (this.setDeadline) this.setDeadline(ms);
        else this.declaring.timeoutMs = ms;
      },
    }),
    'test.',
  );

  constructor(
    private readonly launch: () => Promise<Browser>,
    private readonly describeError: (error: unknown) => string,
  ) {}

  get hasTests(): boolean {
    return this.root.tests.length > 0;
  }

  /** Prints a line for each test, and returns whether none failed. */
  async all(): Promise<boolean> {
    if (!this.hasTests) throw new Error('This file declares no test. Run it with mode: "script".');
    await this.runSuite(this.root, []);
    const { passed, failed, skipped } = this.tally;
    console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
    return failed === 0;
  }

  async withFixtures(body: Body, options?: BrowserContextOptions): Promise<void> {
    this.browser ??= this.launch();
    const browser = await this.browser;
    const context = await browser.newContext(options);
    try {
      const page = await context.newPage();
      await body(
        onlyKnown({ browser, context, page, request: context.request, browserName: 'chromium' }, 'The fixture '),
      );
    } finally {
      await context.close();
    }
  }

  async close(): Promise<void> {
    await (await this.browser)?.close();
  }

  private add(test: Test): void {
    this.declaring.members.push(test);
  }

  private hook(name: HookName): (...rest: Body[]) => void {
    return (...rest) => void this.declaring.hooks[name].push(...rest.slice(-1));
  }

  private describe(title: string, declare?: () => void): void {
    const [outer, suite] = [this.declaring, new Suite(title)];
    outer.members.push(suite);
    this.declaring = suite;
    declare?.();
    this.declaring = outer;
  }

  private async runSuite(suite: Suite, outer: readonly Suite[]): Promise<void> {
    const suites = [...outer, suite];
    for (const hook of suite.hooks.beforeAll) await this.withFixtures(hook);
    for (const member of suite.members)
      await (member instanceof Suite ? this.runSuite(member, suites) : this.runTest(member, suites));
    for (const hook of suite.hooks.afterAll) await this.withFixtures(hook);
  }

  private async runTest({ title, body, isOnly }: Test, suites: readonly Suite[]): Promise<void> {
    const report = (outcome: keyof TestRun['tally']): void => {
      this.tally[outcome]++;
      console.log(`${outcome}: ${[...suites.slice(1).map((suite) => suite.title), title].join(' > ')}`);
    };
    if (!body || (!isOnly && this.root.tests.some((test) => test.isOnly))) return report('skipped');
    const timeoutMs = suites.findLast((suite) => suite.timeoutMs !== undefined)?.timeoutMs ?? defaultTestMs;
    const withHooks: Body = async (fixtures) => {
      try {
        for (const step of [...suites.flatMap(({ hooks }) => hooks.beforeEach), body])
          await this.within(timeoutMs, async () => step(fixtures));
      } finally {
        for (const step of suites.toReversed().flatMap(({ hooks }) => hooks.afterEach))
          await this.within(timeoutMs, async () => step(fixtures));
      }
    };
    try {
      await this.withFixtures(withHooks, Object.assign({}, ...suites.map(({ options }) => options)));
      report('passed');
    } catch (error) {
      report(error instanceof Skipped ? 'skipped' : 'failed');
      if (!(error instanceof Skipped)) console.log(this.describeError(error).replace(/^/gm, '  '));
    }
  }

  /** A limit of 0 is none. */
  private within(timeoutMs: number, work: () => Promise<unknown>): Promise<unknown> {
    let timer: NodeJS.Timeout | undefined;
    return new Promise((resolve, reject) => {
      this.setDeadline = (ms) => {
        clearTimeout(timer);
        if (ms > 0) timer = setTimeout(() => reject(new Error(`The test did not end within ${ms / 1000} s.`)), ms);
      };
      this.setDeadline(timeoutMs);
      work().then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }
}
