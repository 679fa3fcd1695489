import type { VNode } from 'preact';

const circle = 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18';

const paths = {
  approvals: `${circle}M8 12.3l2.8 2.8L16 9.5`,
  history: `${circle}M12 7.5V12l3 2`,
  tasks: 'M4 4h4.5v16H4zM11.5 4H15v10h-3.5zM18 4h2.5v6H18z',
  scripts: 'M8 7l-5 5l5 5M16 7l5 5l-5 5M13.5 5l-3 14',
  toolsets: 'M3.5 9h17v10.5h-17zM9 9V5h6v4M3.5 14h17M9 12.5v3M15 12.5v3',
  security: 'M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9c-4-1.5-7.5-4.5-7.5-9V6z',
  keys: 'M3 6.5h18v11H3zM7 10.5h.01M12 10.5h.01M17 10.5h.01M8.5 14h7',
  system: 'M3.5 5h17v11h-17zM9 20h6M12 16v4',
  light:
    'M12 8a4 4 0 1 0 0 8a4 4 0 0 0 0-8M12 3v1M12 20v1M3 12h1M20 12h1M5.6 5.6l.7.7M17.7 17.7l.7.7M5.6 18.4l.7-.7M17.7 6.3l.7-.7',
  dark: 'M20 14A8.2 8.2 0 1 1 10 4a6.8 6.8 0 0 0 10 10z',
  close: 'M6 6l12 12M18 6L6 18',
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
