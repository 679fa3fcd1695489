import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client';
import { sha256 } from '../../../policy/audit-chain.js';
import type { Secrets } from '../../host/secrets/secrets.js';

/** All that a refresh needs, so that the server gets no later say in where the refresh token goes. */
export interface Login {
  readonly authorizationServer: string;
  readonly metadata?: AuthorizationServerMetadata;
  readonly client: OAuthClientInformationMixed;
  readonly resource?: string;
  readonly tokens: OAuthTokens;
  /** When the tokens were issued, in milliseconds. */
  readonly issuedAt: number;
}

/** A login belongs to one URL, whatever its entries are called, so an entry that changes its URL gets no token. */
export class StoredLogin {
  readonly name: string;

  constructor(
    private readonly secrets: Secrets,
    url: string,
  ) {
    const { host, href } = new URL(url);
    this.name = `login.${host.replace(/[^\w.-]/g, '_')}.${sha256(href).slice(0, 16)}`;
  }

  read(): Login | undefined {
    const text = this.secrets.get(this.name);
    return text === undefined ? undefined : JSON.parse(text);
  }

  write(login: Login): void {
    const { tokens, client } = login;
    const credentials = [tokens.access_token, tokens.refresh_token, tokens.id_token, client.client_secret];
    const content = { value: JSON.stringify(login), credentials: credentials.filter((value) => value !== undefined) };
    this.secrets.setAll(new Map([[this.name, content]]));
  }

  remove(): void {
    this.secrets.remove([this.name]);
  }
}
