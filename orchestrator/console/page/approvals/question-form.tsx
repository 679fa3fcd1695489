import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { UserQuestion } from '../../../../sdk/questions.js';
import { TextField } from '../parts/controls.js';
import type { Answer } from './waiting-card.js';

interface Props {
  readonly question: UserQuestion;
  onAnswer(answer: Answer): void;
  onDecline(): void;
}

export function QuestionForm({ question: { choices, multiSelect, allowWriteIn }, onAnswer, onDecline }: Props): VNode {
  const group = useId();
  const [picked, setPicked] = useState<number[]>([]);
  const [text, setText] = useState('');
  const pick = (index: number, isPicked: boolean): void => {
    const others = multiSelect ? picked.filter((other) => other !== index) : [];
    setPicked(isPicked ? [...others, index] : others);
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    onAnswer({ decision: 'reply', reply: { picked, text } });
  };
  return (
    <form class="stack" onSubmit={submit}>
      {choices.length > 0 && (
        <div class="row">
          {choices.map((choice, index) => {
            const box = { name: group, checked: picked.includes(index) };
            return (
              // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
              <label key={index} class="choice">
                {multiSelect ? (
                  <input
                    type="checkbox"
                    {...box}
                    onChange={({ currentTarget }) => pick(index, currentTarget.checked)}
                  />
                ) : (
                  <input type="radio" {...box} onChange={() => pick(index, true)} />
                )}
                {choice}
              </label>
            );
          })}
        </div>
      )}
      {allowWriteIn && (
        <TextField
          label={choices.length > 0 ? 'Or in your own words' : 'Your answer'}
          value={text}
          onChange={setText}
        />
      )}
      <div class="row">
        <button type="submit" class="primary">
          Answer
        </button>
        <button type="button" onClick={onDecline}>
          Decline…
        </button>
      </div>
    </form>
  );
}
