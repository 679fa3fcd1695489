import type { Finding } from '../finding.js';
import type { Binding, Observations } from '../flow/interpreter.js';
import { type CallSite, constantOf, optionOf, type Value } from '../flow/values.js';

/** Something that is wrong whatever the input. */
interface Weakness extends Omit<Finding, 'line'> {
  inCall?(call: CallSite): boolean;
  inBinding?(binding: Binding): boolean;
}

const isFalse = (value: Value | undefined): boolean => value?.text === 'false';
const isTrue = (value: Value | undefined): boolean => value?.text === 'true';
const isJwt = (name: string): boolean => /^(jsonwebtoken|jwt|jose\.jwt)\./.test(name);
const secretName = /(token|secret|passw(or)?d|nonce|salt|otp|api_?key|session_?(id|key)|(reset|verification)_?code)$/i;

const weaknesses: readonly Weakness[] = [
  {
    rule: 'weak-hash',
    category: 'crypto',
    severity: 'medium',
    message: 'MD5 and SHA-1 are broken. Use SHA-256, and scrypt or Argon2 for passwords.',
    inCall({ name, args, named }) {
      const isChosen =
        /^(crypto\.createHash|hashlib\.new)$/.test(name) && /^(md[45]|sha-?1)$/i.test(args[0]?.text ?? '');
      const isNamed =
        /^(hashlib\.(md5|sha1)|md5|sha1|crypto-js\.(MD5|SHA1)|Crypto(dome)?\.Hash\.(MD5|SHA1)\.new)$/.test(name);
      return (isChosen || isNamed) && !isFalse(named.get('usedforsecurity'));
    },
  },
  {
    rule: 'weak-cipher',
    category: 'crypto',
    severity: 'medium',
    message: 'DES, RC4, Blowfish and ECB mode do not protect data. Use AES-GCM with a fresh IV.',
    inCall: ({ name, args }) =>
      name === 'crypto.createCipher' ||
      (name === 'crypto.createCipheriv' && /^(des|rc[24]|bf)|ecb/i.test(args[0]?.text ?? '')) ||
      /^Crypto(dome)?\.Cipher\.(DES3?|ARC[24]|Blowfish)\.new$|^cryptography\..*\.(ECB|TripleDES|ARC4)$/.test(name) ||
      args.some((argument) => argument.name?.endsWith('.MODE_ECB')),
  },
  {
    rule: 'weak-random',
    category: 'crypto',
    severity: 'medium',
    message: 'A secret comes from a predictable random generator. Use crypto.randomBytes, or secrets in Python.',
    inBinding: ({ target, value, within }) =>
      secretName.test(target === 'return' ? (within?.names[0] ?? '') : target) &&
      value.origins.some(({ label }) => /^(Math\.random|random\.(rand\w+|choices?|sample|getrandbits))\(/.test(label)),
  },
  {
    rule: 'unverified-tls',
    category: 'crypto',
    severity: 'medium',
    message: 'Certificates are not verified. Trust the right authority instead.',
    inCall: ({ name, named }) =>
      name === 'ssl._create_unverified_context' || (/^(requests|httpx)\./.test(name) && isFalse(named.get('verify'))),
    inBinding: ({ target, value }) =>
      (/rejectUnauthorized$/.test(target) && isFalse(value)) ||
      (/NODE_TLS_REJECT_UNAUTHORIZED$/.test(target) && value.text === '0'),
  },
  {
    rule: 'unverified-jwt',
    category: 'auth',
    severity: 'high',
    message: 'A token is accepted without a signature. Verify it, and name the algorithm.',
    inCall: (call) =>
      isJwt(call.name) &&
      (isFalse(optionOf(call, 'verify')) ||
        isFalse(call.named.get('options')?.fields?.get('verify_signature')) ||
        optionOf(call, 'algorithms')?.items?.some(({ text }) => text?.toLowerCase() === 'none') === true),
  },
  {
    rule: 'decoded-jwt',
    category: 'auth',
    severity: 'medium',
    message: 'decode does not check the signature. Use verify before trusting a claim.',
    inCall: ({ name }) => name === 'jsonwebtoken.decode',
  },
  {
    rule: 'ignored-expiry',
    category: 'auth',
    severity: 'medium',
    message: 'Expired tokens are accepted. Leave the check on.',
    inBinding: ({ target, value }) =>
      (target === 'ignoreExpiration' && isTrue(value)) || (target === 'verify_exp' && isFalse(value)),
  },
  {
    rule: 'fixed-signing-key',
    category: 'secret',
    severity: 'medium',
    message: 'The key that signs tokens or sessions is written in the source. Load it from the environment.',
    inCall: (call) =>
      Boolean(isJwt(call.name) && constantOf(call.args[1])) ||
      Boolean(/^(express|cookie)-session$/.test(call.name) && constantOf(optionOf(call, 'secret'))),
    inBinding: ({ target, value }) => /(^|\.)SECRET_KEY$|app\.secret_key$/.test(target) && Boolean(constantOf(value)),
  },
  {
    rule: 'exposed-cookie',
    category: 'auth',
    severity: 'low',
    message: 'Scripts in the page can read this cookie. Set it HttpOnly if it holds a session.',
    inBinding: ({ target, value }) => /(^|SESSION_COOKIE_)httponly$/i.test(target) && isFalse(value),
  },
  {
    rule: 'open-cors',
    category: 'auth',
    severity: 'medium',
    message: 'Any site may send requests with the cookies of a user. List the allowed origins.',
    inCall: (call) =>
      (isTrue(optionOf(call, 'origin')) && isTrue(optionOf(call, 'credentials'))) ||
      (optionOf(call, 'allow_origins')?.items?.[0]?.text === '*' && isTrue(optionOf(call, 'allow_credentials'))),
  },
  {
    rule: 'debug-console',
    category: 'auth',
    severity: 'medium',
    message: "Flask's debugger lets a visitor run code. Switch it on through the environment only.",
    inCall: ({ name, named }) => name === 'flask.Flask().run' && isTrue(named.get('debug')),
  },
];

export function findWeaknesses(seen: Observations): Finding[] {
  const bindings = [...seen.bindings, ...seen.returns];
  const found = weaknesses.flatMap(({ inCall, inBinding, ...finding }) =>
    [...(inCall ? seen.calls.filter(inCall) : []), ...(inBinding ? bindings.filter(inBinding) : [])].map(
      ({ line }) => ({
        ...finding,
        line,
      }),
    ),
  );
  return [...found, ...fixedPasswords(seen), ...csrfExemptions(seen)];
}

function fixedPasswords({ comparisons }: Observations): Finding[] {
  const isPassword = ({ spelled = '', origins }: Value): boolean => {
    const name = origins[0]?.isExact ? origins[0].label : spelled;
    // A configured password is compared with the default one in order to warn of it.
    return origins.length > 0 && /passw(or)?d('\))?$/i.test(name) && !/config|settings|options|\benv/i.test(name);
  };
  const isFixed = (value: Value): boolean => (constantOf(value)?.length ?? 0) > 3;
  return comparisons
    .filter(({ left, right }) => (isPassword(left) && isFixed(right)) || (isPassword(right) && isFixed(left)))
    .map(({ line }) => ({
      rule: 'fixed-password',
      category: 'auth',
      severity: 'high',
      line,
      message: 'A password is compared with one that is written in the source. Compare it with a stored hash.',
    }));
}

function csrfExemptions({ routines }: Observations): Finding[] {
  return routines
    .filter(({ traits }) => traits.some(({ spelled }) => /csrf[._]exempt$/.test(spelled ?? '')))
    .map(({ line }) => ({
      rule: 'csrf-exempt',
      category: 'auth',
      severity: 'medium',
      line,
      message: 'This view has no CSRF protection. Keep it so only if it ignores cookies.',
    }));
}
