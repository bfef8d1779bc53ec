/** Passwords on a command line, after a one-letter flag or in a place whose meaning depends on the program. */
import { findMatches, matchFrom } from '../matches.js';
import type { SecretSpan } from '../secret-span.js';
import { findInValue, findInValueAt } from './values.js';

/** Between two arguments of a command, as a shell or a list in a program writes them. */
const GAP = String.raw`(?:["'],\s{0,40}| +)`;
const USER = String.raw`[^\s:%"']{1,64}`;

/** What comes right before the password, for each family of programs. */
const PASSWORD_FLAGS: Record<string, string> = {
  'mysql[a-z]{0,8}|mariadb(?:-[a-z]{1,8})?|7z[az]?|unrar|rar': '-p',
  'sshpass|mongo[a-z]{0,8}|(?:docker|podman|buildah|skopeo|registry|az|oc|cf)\\W{1,4}login': `-p${GAP}?`,
  'redis-cli|valkey-cli': `-a${GAP}`,
  'sqlcmd|bcp|isql|zip|unzip|mosquitto_[ps]ub|ipmitool': `-P${GAP}?`,
  'ldap[a-z]{3,8}': `-w${GAP}`,
  'smbclient|rpcclient': `-U${GAP}?["']?${USER}%`,
  SETUSER: '>',
  'ConvertTo-SecureString': `(?=["'])`,
  openssl: 'pass:',
  'sqlplus|expdp|impdp': `(?!-)${USER}/(?=\\S+@)`,
  htpasswd: `-[a-zA-Z]{0,3}b[a-zA-Z]{0,3}(?: \\S+){1,2} (?=\\S+(?:$|\\n))`,
};

const FAMILIES = Object.entries(PASSWORD_FLAGS).map(([programs, flag]) => ({
  program: new RegExp(`^(?:${programs})$`),
  // The command ends with its line, unless a backslash continues it, or with the next command.
  upToPassword: new RegExp(String.raw`(?:[^\n\0;|&]|(?<=[\\,])\n){0,400}?(?<=[\s"'])${flag}`, 'y'),
}));
const PROGRAM = new RegExp(String.raw`\b(?:${Object.keys(PASSWORD_FLAGS).join('|')})(?=(?:\.exe)?["' ])`, 'g');
/** With a colon in its value, this flag means the same to every program. */
const USER_FLAG = new RegExp(
  String.raw`-(?<=(?:^|[\s"'])-)(?:u|-user|-proxy-user)(?:=|${GAP})["']?(${USER}):([^\s"'\\\0]{0,256})`,
  'g',
);
/** What comes before a password that has no flag. A sentence can begin the same way, so a bare word is not enough. */
const UNFLAGGED = new RegExp(
  [
    String.raw`\b(?:vault|bao) login(?: -\S{1,80}){0,4} +(?![\s-]|\w+=[^\s=])`,
    String.raw`\bnet use(?: \S{1,2})? \\\\\S{1,256}(?: /\S{1,80}){0,3} +(?![\s*]|/\w+(?::|\s|$))`,
    String.raw`\b(?:echo(?: -n)?|printf ["']?%s["']?) (?=\S{1,256} ?\| ?(?:sudo -S|[^\n\0|;&]{1,200} --(?:password-stdin|with-token)))`,
    String.raw`\bgetConnection\((?:(?:"[^"\n\0]{1,512}"|\w{1,64}), ?){2}(?=")`,
  ].join('|'),
  'g',
);

export function findCommandPasswords(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { 0: name, index } of findMatches(PROGRAM, text)) {
    const family = FAMILIES.find(({ program }) => program.test(name));
    const lead = family && matchFrom(family.upToPassword, text, index + name.length);
    if (!lead) continue;
    const start = lead.index + lead[0].length;
    // After a flag that takes its value without a gap, a quote and a comma end the argument.
    if (/^["'][,\]]/.test(text.slice(start, start + 2))) continue;
    const found = findInValueAt(text, start, 'password', { quoted: 'literal', bare: 'literal' }).spans;
    spans.push(...found.map((span) => (lead[0].endsWith('/') ? cutAtHost(span) : span)));
  }
  for (const { 0: lead, index } of findMatches(UNFLAGGED, text))
    spans.push(...findInValueAt(text, index + lead.length, 'password', { quoted: 'literal', bare: 'prose' }).spans);
  for (const { 0: whole, 1: user = '', 2: password = '', index } of findMatches(USER_FLAG, text)) {
    const start = index + whole.length - password.length;
    spans.push(...findInValue('password', { text: password, start }, 'prose'));
    // Some services take the key as the user's name.
    spans.push(...findInValue('apikey', { text: user, start: start - 1 - user.length }, 'adjacent'));
  }
  return spans;
}

/** Oracle's tools write `user/password@host`. */
function cutAtHost(span: SecretSpan): SecretSpan {
  const value = span.value.replace(/@[^@]*$/, '');
  return { ...span, value, end: span.start + value.length };
}
