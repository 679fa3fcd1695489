// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are source code

/** Put together here, so that no scanner finds it in this file. */
export const madeUpKey = ['ghp', 'Zk8qT3vLm1Xc7Rw5Yb2Nd9Hs4Jf6Gp0AeUiO'].join('_');

const javascript = [
  [
    'injection',
    'db.query(`SELECT * FROM users WHERE id = ${req.params.id}`)',
    "db.query('SELECT * FROM users WHERE id = ?', [req.params.id])",
  ],
  ['injection', 'const { formula } = req.body; eval(formula)', 'const { formula } = req.body; JSON.parse(formula)'],
  [
    'injection',
    "User.findOne({ name: 'x', $where: req.query.filter })",
    'User.findOne({ name: String(req.query.name) })',
  ],
  ['command-injection', "cp.exec('ping ' + req.query.host)", "cp.execFile('ping', ['--', req.query.host])"],
  ['command-injection', "cp.spawn('sh', ['-c', req.query.line])", '/ping (.*)/.exec(req.query.line)'],
  ['xss', 'res.send(`<h1>${req.query.name}</h1>`)', 'res.send(`<h1>${escapeHtml(req.query.name)}</h1>`)'],
  [
    'xss',
    'res.send(req.query.lang)',
    'if (Object.prototype.hasOwnProperty.call(known, req.query.lang)) res.send(req.query.lang)',
  ],
  ['xss', 'element.innerHTML = location.hash', 'element.textContent = location.hash'],
  ['ssrf', 'await fetch(req.query.url)', 'await fetch(`https://api.example.com/users/${req.query.id}`)'],
  [
    'path-traversal',
    'fs.readFileSync(path.join(root, req.params.name))',
    'fs.readFileSync(path.join(root, path.basename(req.params.name)))',
  ],
  ['deserialization', "require('node-serialize').unserialize(req.cookies.profile)", 'JSON.parse(req.cookies.profile)'],
  ['crypto', "crypto.createHash('md5').update(data)", "crypto.createHash('sha256').update(data)"],
  [
    'crypto',
    'const resetToken = Math.random().toString(36)',
    "const resetToken = crypto.randomBytes(32).toString('hex')",
  ],
  ['secret', `const token = '${madeUpKey}'`, 'const token = process.env.GITHUB_TOKEN'],
  ['taint-source', 'log(req.query.page)', 'log(defaults.query.page)'],
  ['auth', "jwt.verify(token, key, { algorithms: ['none'] })", "jwt.verify(token, key, { algorithms: ['HS256'] })"],
  [
    'auth',
    "if (req.body.password === 'letmein') allow()",
    'if (await bcrypt.compare(req.body.password, hash)) allow()',
  ],
];

const python = [
  [
    'injection',
    `cursor.execute(f"SELECT * FROM users WHERE name = '{name}'")`,
    'cursor.execute("SELECT * FROM users WHERE name = %s", (name,))',
  ],
  [
    'injection',
    'User.objects.extra(where=["name = " + name])',
    'User.objects.extra(where=["name = %s"], params=[name])',
  ],
  ['injection', 'eval(request.form["formula"])', 'ast.literal_eval(request.form["formula"])'],
  ['command-injection', 'subprocess.run("ping " + name, shell=True)', 'subprocess.run(["ping", "--", name])'],
  ['command-injection', 'os.system("ping %s" % name)', 'os.system("ping %s" % shlex.quote(name))'],
  ['xss', 'return f"<h1>{name}</h1>"', 'return f"<h1>{escape(name)}</h1>"'],
  ['ssrf', 'requests.get(request.args["url"])', 'requests.get("https://api.example.com/users", params={"id": name})'],
  [
    'path-traversal',
    'open(os.path.join(ROOT, request.args.get("file")))',
    'open(os.path.join(ROOT, secure_filename(request.args.get("file"))))',
  ],
  ['deserialization', 'pickle.loads(request.data)', 'json.loads(request.data)'],
  ['deserialization', 'yaml.load(request.data, Loader=yaml.Loader)', 'yaml.load(request.data, Loader=yaml.SafeLoader)'],
  ['crypto', 'hashlib.sha1(data)', 'hashlib.sha256(data)'],
  ['crypto', 'requests.get(URL, verify=False)', 'requests.get(URL, verify=BUNDLE)'],
  ['secret', `token = "${madeUpKey}"`, 'token = os.environ["GITHUB_TOKEN"]'],
  ['taint-source', 'log(request.args["page"])', 'log(DEFAULTS["page"])'],
  ['auth', 'jwt.decode(token, options={"verify_signature": False})', 'jwt.decode(token, KEY, algorithms=["HS256"])'],
];

/** The statement is on line 5 in both. */
export const twinLine = 5;

const inExpress = (statement) => `const cp = require('node:child_process'), fs = require('fs'), path = require('path');
const crypto = require('crypto'), jwt = require('jsonwebtoken');
const app = require('express')();
app.get('/', async (req, res) => {
  ${statement};
});
`;

const inFlask = (statement) => `import ast, hashlib, json, jwt, os, pickle, requests, shlex, subprocess, yaml
from flask import request
@app.route("/<name>")
def view(name):
    ${statement}
`;

/** Each flaw, and the same code written safely, as files. */
export const twins = [
  ...javascript.map((twin) => [...twin, 'js', inExpress]),
  ...python.map((twin) => [...twin, 'py', inFlask]),
].map(([category, flawed, safe, language, wrap], index) => ({
  category,
  language,
  flawed: { path: `flawed/${category}-${index}.${language}`, text: wrap(flawed) },
  safe: { path: `safe/${category}-${index}.${language}`, text: wrap(safe) },
}));

export const twinFiles = Object.fromEntries(
  twins.flatMap(({ flawed, safe }) => [flawed, safe].map(({ path, text }) => [path, text])),
);

/** Takes the reply of `scan_findings`. A safe twin may still read a request. */
export function judgeTwins(reply) {
  const lines = reply.split('\n');
  const categoriesAt = (place) => lines.filter((line) => line.startsWith(place)).map((line) => line.split(' ')[2]);
  return {
    missed: twins.filter(({ category, flawed }) => !categoriesAt(`${flawed.path}:${twinLine} `).includes(category)),
    alarmed: twins.filter(({ category, safe }) =>
      categoriesAt(`${safe.path}:`).some((found) => found === category || found !== 'taint-source'),
    ),
  };
}
