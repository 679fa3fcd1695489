/** Prints one closing line. CI installs every outside program, so there a skipped test fails the run. */
export default class SkipReporter {
  onTestRunEnd(modules) {
    const states = modules.flatMap((module) => [...module.children.allTests()]).map((test) => test.result().state);
    const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map(
      (state) => states.filter((other) => other === state).length,
    );
    console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
    if (skipped > 0 && process.env.GEZEL_FAIL_ON_SKIP) {
      console.error('No test may be skipped here.');
      process.exitCode = 1;
    }
  }
}
