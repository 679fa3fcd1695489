import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeptOutput } from '../../../orchestrator/host/exec/kept-output.js';
import { holds } from '../../support/property.js';

test('however output arrives, all of it is kept, or its start and its end', () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom(...'abcdef'), maxLength: 30 }), { size: 'medium' });
  holds(
    fc.property(chunks, fc.integer({ min: 1, max: 60 }), (pieces, half) => {
      const kept = new KeptOutput(2 * half);
      for (const piece of pieces) kept.add(Buffer.from(piece));
      const whole = pieces.join('');
      const expected = whole.length <= 2 * half ? [whole] : [whole.slice(0, half), whole.slice(-half)];
      expect(kept.text().split(/\n\[… .* left out …\]\n/)).toEqual(expected);
    }),
  );
});
