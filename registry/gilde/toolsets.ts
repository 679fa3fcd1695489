/** A third-party server, published by the makers of the thing that it drives. */
export interface WellKnownServer {
  readonly name: string;
  readonly summary: string;
  /** As in `mcp.json`. A package is pinned, so that a new release never runs unseen. */
  readonly entry: { command: string; args: string[] } | { url: string; headers?: Record<string, string> };
  /** What the user has to do before it works. */
  readonly setUp?: string;
}

function hosted(name: string, summary: string, url: string): WellKnownServer {
  return { name, summary, entry: { url }, setUp: `Sign in with: gezel mcp login ${name}` };
}

function fromNpm(name: string, summary: string, spec: string): WellKnownServer {
  const setUp = 'npx downloads it at its first use, and it needs Chrome.';
  return { name, summary, entry: { command: 'npx', args: ['-y', spec] }, setUp };
}

export const wellKnownServers: readonly WellKnownServer[] = [
  fromNpm('chrome-devtools', "Chrome's console, network log and performance traces", 'chrome-devtools-mcp@1.13.0'),
  { name: 'context7', summary: 'Current documentation of libraries', entry: { url: 'https://mcp.context7.com/mcp' } },
  {
    name: 'github',
    summary: 'Issues, pull requests, Actions and code search',
    entry: { url: 'https://api.githubcopilot.com/mcp/', headers: { Authorization: `Bearer \${secret:GITHUB_TOKEN}` } },
    setUp: 'It needs a personal access token: gezel secret set GITHUB_TOKEN',
  },
  hosted('linear', 'Issues and projects', 'https://mcp.linear.app/mcp'),
  hosted('notion', 'Pages and databases', 'https://mcp.notion.com/mcp'),
  fromNpm('playwright', 'A browser that stays open between calls', '@playwright/mcp@0.0.86'),
  hosted('sentry', 'Errors and traces from production', 'https://mcp.sentry.dev/mcp'),
  hosted('stripe', 'Customers, payments and invoices', 'https://mcp.stripe.com'),
];
