import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon.js';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

interface Titled {
  readonly title: ComponentChildren;
  readonly about?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** Its children are the page's own actions. */
export function PageHeader({ title, about, children }: Titled): VNode {
  return (
    <header class="heading page">
      <div>
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

export function Section({ title, about, actions, children }: Titled & { actions?: ComponentChildren }): VNode {
  return (
    <section class="section">
      <header class="heading">
        <div>
          <h2>{title}</h2>
          {about && <p class="muted">{about}</p>}
        </div>
        <div class="row">{actions}</div>
      </header>
      {children}
    </section>
  );
}

export function Empty({ icon, title, children }: Titled & { icon: IconName }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

/** Rows in a card, or a sentence on why there are none. */
export function Rows({ whenEmpty, children }: { whenEmpty: ComponentChildren; children: VNode[] }): VNode {
  return <ul class="card rows">{children.length > 0 ? children : <li class="muted">{whenEmpty}</li>}</ul>;
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Nothing without children. */
export function Notice({ tone = 'bad', children }: { tone?: Tone; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      {children}
    </div>
  );
}

/** Those without a value are left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, ComponentChildren>> }): VNode {
  const given = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl class="facts">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Nothing without text. */
export function TextBlock({ title, text }: { title: string; text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <div class="stack tight">
      <h3>{title}</h3>
      <pre class="block">{text}</pre>
    </div>
  );
}
