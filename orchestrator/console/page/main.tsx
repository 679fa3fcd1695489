import { render } from 'preact';
import { App } from './app.js';
import { signIn } from './connection.js';
import { applyTheme, storedTheme } from './theme.js';

applyTheme(storedTheme());
// A new link that is pasted into an open tab changes only the fragment.
addEventListener('hashchange', () => location.hash.startsWith('#code=') && location.reload());
await signIn();
render(<App />, document.body);
