import { defineToolset } from '../../sdk/authoring.js';
import * as chats from './tools/chats.js';
import * as twitter from './tools/twitter.js';

export default defineToolset({
  id: 'messaging',
  summary: 'read and send on Telegram and WhatsApp, and read Twitter (X)',
  modules: [chats, twitter],
});
